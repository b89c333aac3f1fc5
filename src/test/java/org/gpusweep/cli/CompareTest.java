package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareTest {
  @TempDir Path out;

  @Test
  void queuesArePairedByWindow() {
    Programs.Finished run = run("--queue=fifo,any-fit", "--window=20m", "--seed=1..4");

    assertThat(run.out()).contains("queue=any-fit", "95% interval");
    assertThat(
            DuckDb.rows(
                out,
                "select queue, policy, compared, baseline, seeds_paired, round(difference_s, 6) from {comparisons} where queue = 'fifo'"))
        .containsExactly(
            "fifo|fgd|queue|queue=any-fit|4|"
                + DuckDb.value(
                    out,
                    "select round(avg(a.job_wait_mean_s - b.job_wait_mean_s), 6) from {runs} a join {runs} b using (seed) where a.queue = 'fifo' and b.queue = 'any-fit'"));
  }

  @Test
  void aNamedAxisAndItsBaselineAreKeptForTheReport() {
    run("--queue=fifo,sjf", "--policy=fgd,best-fit", "--compare=queue", "--baseline=sjf");

    assertThat(
            DuckDb.rows(
                out,
                "select policy, queue from {comparisons} where verdict = 'baseline' order by 1"))
        .containsExactly("best-fit|sjf", "fgd|sjf");
    assertThat(Cli.run("report", out).out()).contains("queue=");
    assertThat(Cli.run("report", out, "--compare=policy").out()).doesNotContain("queue=");
    assertThat(run("--queue=fifo,sjf", "--compare=queu").err()).contains("did you mean 'queue'?");
  }

  @Test
  void aValueThatSaturatesItsNodeDoesNotWinByItsShortWait() {
    Cli.run(
        "run",
        "jobs/agent-overhead.yaml",
        "--set=agent.interval=5s",
        "--compare=agent.max_tasks",
        "--out",
        out);

    assertThat(DuckDb.value(out, "select agent_max_tasks from {comparisons} where rank = 1"))
        .isEqualTo("59");
  }

  @Test
  void seedsThatChangeNothingGiveNoIntervalAndPointToWindow() {
    Path folder = SharedData.path("cases/faults/verdict-identical-seeds");

    String text =
        Cli.run(
                "run",
                "--cluster",
                folder.resolve("nodes.csv"),
                "--workload",
                folder.resolve("pods.csv"),
                "--replay=queued",
                "--queue=fifo",
                "--policy=best-fit,fgd",
                "--seed=1..3",
                "--out",
                out)
            .out();

    assertThat(text.replace('\n', ' '))
        .contains("the seeds change nothing", "window")
        .doesNotContain("clearly", "95%");
  }

  private Programs.Finished run(Object... flags) {
    Stream<Object> fixed =
        Stream.of(
            "run",
            "--cluster=src/test/resources/pinned/nodes.csv",
            "--workload=src/test/resources/pinned/pods.csv",
            "--replay=queued",
            "--remove-nodes=n0*",
            "--gpus-per-node=2",
            "--out",
            out);
    return Cli.run(Stream.concat(fixed, Stream.of(flags)).toArray());
  }
}
