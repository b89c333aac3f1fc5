package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.gpusweep.cli.Cli;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code run} command, on Spark in this process. */
class SweepTest {
  @TempDir static Path shared;
  private static Script script;
  private static Map<String, List<String>> unbroken;

  @TempDir Path out;

  @BeforeAll
  static void runUnbroken() throws IOException {
    script = new Script(shared);
    unbroken = script.unbroken();
  }

  @Test
  void theSummaryAgreesWithDuckDbAndATableOfT() {
    // 2.200985 is the 97.5% point of t with 11 degrees of freedom.
    String sql =
        """
        select policy, count, failed, sd > 0
          and abs(allocated_pct_mean - mean) < 1e-11 and abs(allocated_pct_sd - sd) < 1e-11
          and abs(allocated_pct_ci95_low - (mean - 2.200985 * sd / sqrt(12))) < 1e-5
          and abs(allocated_pct_ci95_high - (mean + 2.200985 * sd / sqrt(12))) < 1e-5
        from {summary} join (
          select policy, avg(allocated_pct) mean, stddev_samp(allocated_pct) sd
          from {runs} group by all) using (policy)
        order by policy
        """;

    assertThat(DuckDb.rows(script.folder().resolve("unbroken"), sql))
        .containsExactly("random|12|0|true", "scripted|12|0|true");
  }

  @Test
  void oneCoreAndSeedsAddedLaterGiveTheSameDigitsAsOneSweepOnTwo() {
    script.run(out, "--seed", "9..12", "--master", "local[1]");
    Finished rest = script.run(out, "--master", "local[2]");
    assertThat(script.run(out, "--overwrite", "--master", "mistyped").status()).isEqualTo(2);
    Finished again = script.run(out, "--master", "nowhere");

    assertThat(DuckDb.tables(out)).isEqualTo(unbroken);
    assertThat(rest.out()).contains("rank", "scripted", out + " (24 runs, 16 computed now)");
    assertThat(rest.err()).contains("16 of 16 runs (100%)").doesNotContain("INFO", "WARN");
    // With nothing to compute, Spark does not even start.
    assertThat(again.status()).isZero();
    assertThat(again.out()).contains("rank", "(24 runs, 0 computed now)");
  }

  @Test
  void runsThatThrowBecomeFailedRowsWhichARerunReplacesEvenIfItsTaskIsRetried() throws IOException {
    script.set("fail");
    Finished failed = script.run(out);
    script.clear("fail");

    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err())
        .contains("failed (12 runs): scripted: ", "told to fail", "error: 12 runs failed")
        .doesNotContain("\tat ");
    assertThat(DuckDb.rows(out, "select policy, status, count(*) from {runs} group by all"))
        .containsExactlyInAnyOrder("random|ok|12", "scripted|failed|12");
    assertThat(DuckDb.rows(out, "select count, failed, pods_placed_mean is null from {summary}"))
        .containsExactlyInAnyOrder("12|0|false", "0|12|true");
    assertThat(outcome().status()).isEqualTo("failed");

    script.set("crash");
    assertThat(script.run(out, "--master", "local[2,3]").status()).isZero();
    assertThat(script.folder().resolve("crash")).doesNotExist();
    assertThat(DuckDb.tables(out)).isEqualTo(unbroken);
    assertThat(outcome()).isEqualTo(new Manifest.Outcome("complete", 24, 24, 0, null));
  }

  @Test
  void aPluginMayChangeWhileAllItsRunsHaveFailedAndNotOnceTheyHaveSucceeded(@TempDir Path builds)
      throws IOException {
    // Each has a jar with other contents.
    Script broken = new Script(builds);
    broken.set("fail");

    assertThat(broken.run(out, "--seed", 1).status()).isEqualTo(1);
    assertThat(script.run(out, "--seed", 1).status()).isZero();
    assertThat(DuckDb.rows(out, "select status from {runs}")).containsExactly("ok", "ok");
    assertThat(broken.run(out).err()).contains("the policy 'scripted' has changed");
  }

  @Test
  void aTaskThatSparkGivesUpStopsTheSweepAndTheFolderSaysWhy() throws IOException {
    script.set("crash");
    Finished stopped = script.run(out);

    assertThat(stopped.status()).isEqualTo(1);
    assertThat(stopped.err()).contains("error: Spark gave up", "told to crash");
    assertThat(stopped.err()).doesNotContain("\tat ");
    assertThat(outcome().status()).isEqualTo("stopped");
    assertThat(outcome().error()).contains("told to crash");
  }

  @Test
  void aQueuedSweepSummarisesItsWaitsAndOneSeedHasNoInterval() {
    Path job = script.folder().resolve("job.yaml");
    Finished run =
        Cli.run(
            "run",
            job,
            "--policy",
            "fgd",
            "--seed",
            1,
            "--inflation",
            "none",
            "--replay",
            "queued",
            "--out",
            out);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(
            DuckDb.value(
                out,
                "select count, wait_mean_s_mean = wait_mean_s, wait_mean_s_sd, wait_mean_s_ci95_low"
                    + " from {summary}, {runs}"))
        .isEqualTo("1|true|null|null");
    assertThat(DuckDb.tables(out).get("timeline")).isNotEmpty();
  }

  @Test
  void badArgumentsGetOneLineAndStatusTwo() throws IOException {
    Path file = Files.writeString(out.resolve("file"), "");

    assertRefused(script.run(file), "cannot write to " + file, "is not a folder");
    assertRefused(script.run(out, "--master", "locl"), "cannot start Spark on locl");
    assertRefused(script.run(out, "--conf", "seed=1"), "'seed' is no Spark setting");
    assertRefused(script.run(out, "--conf", "spark.gpusweep.batchSeconds=x"), "expected seconds");
    assertRefused(Cli.run(script.arguments("nofs://a/b").toArray()), "nofs");
    assertRefused(
        script.run(Path.of("relative"), "--conf", "spark.submit.deployMode=cluster"),
        "in cluster mode, --out must be");
  }

  private static void assertRefused(Finished run, String... words) {
    assertThat(run.status()).as(run.err()).isEqualTo(2);
    assertThat(run.err().lines().filter(line -> !line.startsWith("24 runs")))
        .singleElement()
        .asString()
        .startsWith("error: ")
        .contains(words);
  }

  @Test
  void aDryRunPrintsTheGridAndWritesNothing() {
    Finished run = script.run(out, "--dry-run");

    assertThat(run.out().lines().filter(line -> line.contains("scripted"))).hasSize(12);
    assertThat(out).isEmptyDirectory();
  }

  private Manifest.Outcome outcome() {
    return ResultFolder.open(out.toString()).manifest().outcome();
  }
}
