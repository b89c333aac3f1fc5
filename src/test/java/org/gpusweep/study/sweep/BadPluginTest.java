package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.gpusweep.cli.Main;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.simulation.TimeLimit;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.job.Jobs;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user is told of a plugin that throws, recurses, loops or fills the heap. */
class BadPluginTest {
  @TempDir Path scratch;
  private Script script;
  private Path out;

  @BeforeEach
  void writeTheJob() throws IOException {
    script = new Script(scratch);
    out = scratch.resolve("out");
  }

  @ParameterizedTest
  @CsvSource({
    "fail, threw java.lang.IllegalStateException: told to fail, Scripted.obey(Scripted.java:",
    "recurse, recursed too deeply, Scripted.deeper(Scripted.java:"
  })
  void simulateNamesThePluginInOneLine(String order, String what, String where) throws IOException {
    script.set(order);
    for (Finished run : List.of(script.simulate(), script.simulate("--run-timeout=3600"))) {
      assertThat(run.status()).isEqualTo(1);
      assertThat(run.err())
          .startsWith("error: the plugin 'scripted' " + what)
          .contains(where)
          .hasLineCount(1);
    }
  }

  @Test
  void aRunOutOfMemorySaysWhatToDo() throws IOException {
    script.set("hog");
    Finished run = script.run(out, "--seed=1");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err())
        .contains("scripted: out of memory", "GPUSWEEP_JAVA_OPTS=-Xmx", "local[1]");
  }

  @Test
  void aRunThatLoopsIsNamedWhileTheSweepWaitsForIt() throws IOException {
    script.set("loop");
    StringWriter err =
        new StringWriter() {
          @Override
          public void flush() {
            if (toString().contains("--run-timeout")) {
              script.folder().resolve("loop").toFile().delete();
            }
          }
        };
    List<String> words =
        script.arguments(
            out, "--policy=scripted", "--seed=7", "--conf=spark.gpusweep.slowSeconds=0");

    assertThat(Main.run(words.toArray(String[]::new), new StringWriter(), err)).isZero();
    assertThat(err.toString())
        .containsOnlyOnce(
            ("warning: run " + DuckDb.rows(out, "select run_id from {runs}").get(0))
                + " (cluster=nodes, workload=pods, policy=scripted, inflation=1.3, seed=7)");
  }

  @Test
  void aTimeLimitFailsTheRunThatLoopsAndLeavesNoSecondThreadStuck() throws IOException {
    script.set("loop");
    Finished sweep = script.run(out, "--policy=scripted", "--master=local[1]", "--run-timeout=0.2");
    Finished single = script.simulate("--run-timeout=0.2s");
    script.clear("loop");

    assertThat(List.of(sweep.status(), single.status())).containsOnly(1);
    assertThat(single.err())
        .startsWith("error: the run passed its time limit of 0.2 s")
        .hasLineCount(1);
    assertThat(DuckDb.rows(out, "select error[:9], count(*) from {runs} group by all"))
        .containsExactlyInAnyOrder("the run p|1", "not tried|11");
    assertThat(script.run(out, "--run-timeout=3600").status()).isZero();
    assertThat(DuckDb.tables(out)).isEqualTo(script.unbroken());
    assertThat(script.simulate("--run-timeout=0").status()).isEqualTo(2);
  }

  @Test
  void aRunThatIsOnlySlowEndsOnceItIsGivenUp() {
    Registry registry = Registry.builtIn();
    Path job = new Jobs(scratch).write("job.yaml", Jobs.INPUTS);
    Settings settings = JobSpec.read(job.toString()).grid(registry).run(0).settings();
    CompletableFuture<Throwable> end = new CompletableFuture<>();
    Function<Listener, Boolean> endless =
        stopper -> {
          end.complete(
              catchThrowable(
                  () -> {
                    while (true) {
                      new Simulator(registry).run(settings, Set.of(), stopper);
                    }
                  }));
          return true;
        };

    assertThatThrownBy(() -> new TimeLimit(registry, 1).apply("slow", endless))
        .hasMessage("the run passed its time limit of 0.001 s");
    assertThat(end.join()).isInstanceOf(CancellationException.class);
  }
}
