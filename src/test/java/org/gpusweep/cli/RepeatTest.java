package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.study.results.History;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A result folder knows how it was made, and whether all of it is there. */
class RepeatTest {
  @TempDir Path dir;
  private Path inputs;
  private Path out;

  @BeforeEach
  void writeInputs() throws IOException {
    inputs = Files.createDirectories(dir.resolve("in"));
    out = dir.resolve("out");
    Files.writeString(inputs.resolve("nodes.csv"), "sn,gpu,model\na,2,T4\nb,4,T4\n");
    for (String week : List.of("1", "2")) {
      Files.writeString(
          Files.createDirectories(inputs.resolve(week + "/x")).resolve("pods.csv"),
          "name,num_gpu\np,1\nq," + week + "\n");
    }
    Files.writeString(
        inputs.resolve("own.yaml"),
        """
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        profiles: [{schedulerName: default-scheduler}, {schedulerName: second}]
        """);
    Files.writeString(
        inputs.resolve("job.yaml"),
        "cluster: nodes.csv\nworkload: '*/x/pods.csv'\npolicy: [best-fit, own.yaml]\ninflation: 1.2\nseed: 1..2\n");
  }

  private Finished sweep(Object... flags) {
    Finished run =
        Cli.run(
            Stream.concat(
                    Stream.of("run", inputs.resolve("job.yaml"), "--out", out), Stream.of(flags))
                .toArray());
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  private static List<String> rows(Path folder) {
    return DuckDb.rows(
        folder, "select run_id, workload, policy, seed, allocated_milli from {runs} order by 1");
  }

  private static void deleteAFileOf(Path table) throws IOException {
    try (Stream<Path> files = Files.list(table)) {
      Files.delete(files.findFirst().orElseThrow());
    }
  }

  @Test
  void aBundledFolderRepeatsEveryJobAfterItHasMovedAndItsInputsAreGone() throws IOException {
    String digest = DigestUtils.sha256Hex(Files.readAllBytes(inputs.resolve("1/x/pods.csv")));
    sweep("--baseline=own");
    sweep();
    sweep("--policy=fgd", "--seed=3", "--bundle");
    assertThat(Cli.run("run", out, "--bundle").out()).contains("0 computed now");
    List<History.Job> jobs = ResultFolder.open(out.toString()).history().jobs();
    Path moved = Files.move(out, dir.resolve("moved"));
    FileUtils.deleteDirectory(inputs.toFile());

    Finished again = Cli.run("run", moved, "--out", out);

    assertThat(jobs).hasSize(2);
    assertThat(jobs.get(0).inputs())
        .anyMatch(file -> file.named().equals("*/x/pods.csv") && file.sha256().equals(digest));
    assertThat(again.status()).as(again.err()).isZero();
    assertThat(rows(out)).hasSize(10).isEqualTo(rows(moved));
    assertThat(DuckDb.value(out, "select distinct baseline from {comparisons}")).isEqualTo("own");
    assertThat(Cli.run("run", moved, "--overwrite").status()).isZero();
    assertThat(rows(moved)).isEqualTo(rows(out));
    assertThat(Cli.run("run", Files.move(moved, dir.resolve("further")), "--dry-run").status())
        .isZero();
  }

  @Test
  void aChangedInputIsNamedAndNothingIsRun() throws IOException {
    sweep();
    Files.writeString(inputs.resolve("nodes.csv"), "sn,gpu,model\na,8,T4\n");

    Finished refused = Cli.run("run", out, "--out", dir.resolve("again"));

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("the cluster 'nodes' has changed");
    assertThat(dir.resolve("again")).doesNotExist();

    Files.delete(inputs.resolve("nodes.csv"));
    assertThat(Cli.run("run", out).err()).contains("no copy of nodes.csv", "with --cluster");
  }

  @Test
  void aFolderWithoutAHistoryRepeatsTheJobsOfItsLog() throws IOException {
    sweep("--policy=best-fit");
    sweep("--policy=fgd");
    Files.delete(out.resolve("gpusweep-history.json"));

    Finished again = Cli.run("run", out, "--out", dir.resolve("again"));

    assertThat(again.status()).as(again.err()).isZero();
    assertThat(rows(dir.resolve("again"))).hasSize(8).isEqualTo(rows(out));
  }

  @ParameterizedTest
  @CsvSource({"runs, true", "curves, true", "runs, false"})
  void aMissingFileStopsTheVerdictUntilTheFolderIsRunAgain(String table, boolean withLog)
      throws IOException {
    sweep();
    sweep("--seed=3");
    deleteAFileOf(out.resolve(table));
    if (!withLog) {
      FileUtils.deleteDirectory(out.resolve("_gpusweep").toFile());
    }

    Finished refused = Cli.run("report", out);

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.out()).isEmpty();
    assertThat(refused.err()).contains("no verdict on incomplete results", table);
    assertThat(Cli.run("report", out, "--partial").out()).startsWith("From incomplete results");
    assertThat(
            Cli.run(withLog ? new Object[] {"run", out} : new Object[] {"run", out, "--overwrite"})
                .status())
        .isZero();
    assertThat(rows(out)).hasSize(12);
    assertThat(Cli.run("report", out).status()).isZero();
  }
}
