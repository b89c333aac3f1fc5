package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    assertThat(Cli.run("report", out).out()).contains("the baseline, queue sjf");
    assertThat(Cli.run("report", out, "--compare=policy").out())
        .contains("best-fit")
        .doesNotContain("baseline, queue");
    assertThat(run("--queue=fifo,sjf", "--compare=queu").err()).contains("did you mean 'queue'?");
  }

  @Test
  void aFolderRemembersItsBaselineAndMeasureWhenRunsAreAdded() {
    run("--policy=fgd,best-fit,random", "--baseline=random", "--rank-by=wait_p95_s");
    run("--policy=fgd,best-fit,random", "--seed=1..2");

    assertThat(DuckDb.rows(out, "select distinct baseline, metric from {comparisons}"))
        .containsExactly("random|wait_p95_s");
    assertThat(
            DuckDb.value(
                out, "select round(difference, 6) from {comparisons} where policy = 'fgd'"))
        .isEqualTo(
            DuckDb.value(
                out,
                "select round(avg(wait_p95_s) filter (policy = 'fgd') - avg(wait_p95_s) filter (policy = 'random'), 6) from {runs}"));
    assertThat(Cli.run("report", out).out()).contains("95th-percentile wait");
  }

  @Test
  void theValueListedFirstIsTheBaselineAndATimeMayBeNamedAsItWasWritten() {
    run("--max-duration=2h,90s,10m");
    assertThat(DuckDb.value(out, "select distinct baseline from {comparisons}"))
        .isEqualTo("max_duration=7200s");

    run("--max-duration=2h,90s,10m", "--baseline=10m", "--rank-by=makespan_s:max");
    assertThat(
            DuckDb.rows(
                out, "select max_duration, baseline from {comparisons} order by rank desc limit 1"))
        .containsExactly("90s|max_duration=600s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--rank-by=wait_p59_s | did you mean 'wait_p",
        "--rank-by=status | unknown measure",
        "--baseline=fifi | did you mean 'fifo'?"
      })
  void aChoiceThatDoesNotFitIsRefusedBeforeAnyRun(String flag, String message) {
    Programs.Finished refused = run("--queue=fifo,sjf", flag);

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains(message);
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void theSummaryCountsARepeatedWindowOnce() {
    run("--queue=fifo", "--window=20m", "--seed=1..9");
    String windows = "(select avg(wait_mean_s) w from {runs} group by window_start_s)";

    assertThat(Integer.parseInt(DuckDb.value(out, "select count(*) from " + windows)))
        .isIn(2, 4, 5, 6, 7, 8);
    assertThat(
            DuckDb.rows(
                out,
                "select count, round(wait_mean_s_mean, 6), round(wait_mean_s_sd, 6) from {summary}"))
        .isEqualTo(
            DuckDb.rows(out, "select 9, round(avg(w), 6), round(stddev(w), 6) from " + windows));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "agent-overhead | --seed=42 | saturates it from 60 tasks with agent interval 5s and from 120 tasks with agent interval 20s",
        "descheduling | --seed=42..44 | For each pod that it evicts, descheduling frees",
        "kubernetes | --seed=1..20 | 13 pods stay unplaced, against 5.2 with the baseline",
        "quotas | --seed=1..2 | h100 for team-b, on average, team-b waits",
        "runner-burst | --seed=42 | is 6 minutes, 100% goes to getting pods created",
        "slow-volume-mount | --seed=42 | 4 s with workload no-fs-group, or with workload on-root-mismatch and startup root reset false, against 49 s"
      })
  void eachExampleJobAnswersItsOwnQuestion(String job, String seeds, String answer) {
    String text = Cli.run("run", "jobs/" + job + ".yaml", seeds, "--out", out).out();

    assertThat(text.replace('\n', ' ')).contains(answer);
  }

  @Test
  void deschedulersAreRankedByWhatTheyFreeAfterTheFirstPass() {
    Cli.run("run", "jobs/descheduling.yaml", "--policy=random", "--seed=1..2", "--out", out);

    assertThat(
            DuckDb.value(
                out,
                "select round(difference_gpus, 6) from {comparisons} where deschedule_policy = 'frag-one-pod'"))
        .isEqualTo(
            DuckDb.value(
                out,
                "select round((avg(fragmented_milli) filter (deschedule_policy = 'cos-sim') - avg(fragmented_milli) filter (deschedule_policy = 'frag-one-pod')) / 1000, 6) from {phases} where phase = 'reschedule'"));
  }

  @Test
  void aVerdictOnKubernetesNodesNamesWhatCanBeDeployedAndWhatThatKeeps() {
    String none =
        Cli.run("run", "jobs/kubernetes.yaml", "--policy=fgd,min-waste", "--out", out).out();
    String text = Cli.run("run", "jobs/kubernetes.yaml", "--out", out).out().replace('\n', ' ');
    String share =
        DuckDb.value(
            out,
            "select round(100 * max(difference) filter (policy = 'kube-most-allocated') / max(difference))::int from {comparisons}");

    assertThat(none.replace('\n', ' '))
        .contains("can run none of these policies")
        .doesNotContain("export");
    assertThat(text)
        .contains(
            "It keeps " + share + "% of min-waste's gain",
            "gpusweep export kube-most-allocated " + out);
    assertThat(Cli.run("export", "kube-most-allocated", out).status()).isZero();
    assertThat(Cli.run("report", out, "--baseline=min-waste").out().replace('\n', ' '))
        .contains(
            "ahead of best-fit on 9 of 20 seeds and level on "
                + DuckDb.value(
                    out,
                    "select count(*) from {runs} a join {runs} b using (seed, allocated_pct) where a.policy = 'min-waste' and b.policy = 'best-fit'"),
            "kube-most-allocated ranks first, but it does worse than the baseline");
    assertThat(Cli.run("report", out, "--compare=inflation").out().replace('\n', ' '))
        .contains("against 84.59% at worst");
  }

  /** Each node has 2 GPUs, and each of the 5 pods asks for 1. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--add-nodes={template: @/node.csv, count: [0, 1, 10]} | allocated_milli | The addition of 1 node ranks first: 5 GPUs are allocated, 1 GPU more | The cluster has 6 GPUs, against 4",
        "--remove-nodes=none,a | allocated_milli | no removed node, ranks first: 4 GPUs are allocated, 2 GPUs more than with the runner-up, the removal of a | one seed",
        "--cluster=@/node.csv,@/two.csv | allocated_milli | Cluster two ranks first: 4 GPUs are allocated | The cluster has 4 GPUs, against 2",
        "--cluster=@/node.csv,@/two.csv;--inflation=1 | allocated_pct | 100% of GPU capacity | the same",
        "--add-nodes={template: @/node.csv, count: [0, 1, 10]};--replay=queued | wait_mean_s | The addition of 1 node ranks first: the mean wait is 0 s | The cluster has 6 GPUs, against 4"
      })
  void aClusterDoesNotWinByBeingSmallAndItsAddedGpusAreACost(
      String flags, String metric, String answer, String more, @TempDir Path in)
      throws IOException {
    String nodes = "sn,cpu_milli,memory_mib,gpu,model\na,8000,8000,2,T4\n";
    Files.writeString(in.resolve("node.csv"), nodes);
    Files.writeString(in.resolve("two.csv"), nodes + "b,8000,8000,2,T4\n");
    Files.writeString(
        in.resolve("pods.csv"),
        "name,num_gpu,creation_time,duration\np,1,0,600\nq,1,0,600\nr,1,0,600\ns,1,0,600\nt,1,0,600\n");
    String job = (flags.startsWith("--cluster") ? "" : "--cluster=@/two.csv;") + flags;
    String all = "run;--workload=@/pods.csv;--policy=best-fit;--out=" + out + ";" + job;

    Programs.Finished run = Cli.run((Object[]) all.replace("@", in.toString()).split(";"));

    assertThat(run.out().replace('\n', ' ')).as(run.err()).contains(answer, more);
    assertThat(DuckDb.value(out, "select distinct metric from {comparisons}")).isEqualTo(metric);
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
