package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.S3Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sweeps on a real standalone cluster must give the rows of a local one, whatever befalls them. */
class ClusterIT {
  private static final String A_BATCH_A_RUN = "--conf=spark.gpusweep.batchSeconds=0";

  @TempDir static Path shared;
  private static Standalone cluster;
  private static Map<String, List<String>> local;

  @TempDir Path scratch;
  private Script script;
  private Path out;

  @BeforeAll
  static void startTheMaster() throws IOException {
    cluster = new Standalone(shared);
    local = new Script(shared).unbroken();
  }

  @AfterAll
  static void stopTheCluster() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @BeforeEach
  void haveTwoWorkers() throws IOException {
    cluster.replenish();
    script = new Script(scratch);
    out = scratch.resolve("out");
  }

  private BooleanSupplier bothExecutorsWait() {
    return () -> script.held().count() >= 2;
  }

  /** Kills a worker in the middle of a task, when some batches are published and others not. */
  private String sweepLosingAWorker(ProcessBuilder submit, BooleanSupplier published)
      throws IOException {
    script.holdAfter(3);
    try (Background driver = new Background(submit, scratch)) {
      driver.await("both executors", bothExecutorsWait());
      driver.await("a batch", published);
      cluster.killAWorker();
      script.clear("hold");
      assertThat(driver.awaitExit()).as(driver.output()).isZero();
      return driver.output();
    }
  }

  @Test
  void aWorkerKilledPartWayCostsNoRow() throws IOException {
    ProcessBuilder submit = cluster.submit(List.of(), script.arguments(out, A_BATCH_A_RUN));
    String output = sweepLosingAWorker(submit, () -> Files.exists(out.resolve("runs")));

    assertThat(DuckDb.tables(out)).isEqualTo(local);
    assertThat(output).contains("rank", "(24 runs)").doesNotContain(" INFO ", " ERROR ");
  }

  @Test
  void theSameHoldsWithInputsAndOutputOnS3() throws IOException {
    try (S3Server s3 = new S3Server(scratch)) {
      s3.awaitBucket();
      for (String name : List.of("job.yaml", "nodes.csv", "pods.csv")) {
        s3.store("in").put(name, Files.readAllBytes(script.folder().resolve(name)));
      }
      List<String> options = new ArrayList<>(List.of("--jars", S3Server.clientJars()));
      Map<String, String> settings = new HashMap<>(s3.settings());
      // The workers have no keys: only the submitter's environment does.
      Map<String, String> keys =
          Map.of(
              "AWS_ACCESS_KEY_ID", settings.remove("spark.hadoop.fs.s3a.access.key"),
              "AWS_SECRET_ACCESS_KEY", settings.remove("spark.hadoop.fs.s3a.secret.key"));
      settings.merge(
          "spark.hadoop.fs.s3a.aws.credentials.provider",
          ",software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider",
          String::concat);
      settings.forEach((key, value) -> options.addAll(List.of("--conf", key + "=" + value)));
      List<String> job = script.argumentsFor(s3.uri("in/job.yaml"), s3.uri("out"), A_BATCH_A_RUN);
      ProcessBuilder submit = cluster.submit(options, job);
      submit.environment().putAll(keys);
      sweepLosingAWorker(submit, () -> s3.has("out/runs"));

      s3.download("out", out);
      assertThat(DuckDb.tables(out)).isEqualTo(local);
    }
  }

  @Test
  void theManualsCommandGivesTheSameRowsAndKeepsTheSitesDefaults() throws IOException {
    Map<String, String> filled =
        Map.of(
            "spark://HOST:7077",
            cluster.url(),
            "sweep.yaml",
            "script/job.yaml",
            "/mnt/shared/one",
            "out");
    // Only the site's defaults bring the policy.
    ProcessBuilder submit =
        SparkManual.command("Submitting", scratch, filled, "spark.jars=" + script.jar());
    try (Background driver = new Background(submit, scratch)) {
      assertThat(driver.awaitExit()).as(driver.output()).isZero();
    }

    assertThat(DuckDb.tables(out)).isEqualTo(local);
  }

  @Test
  void inClusterModeTheFolderHasTheRowsAndTheOutcome() throws IOException {
    List<String> options = List.of("--deploy-mode", "cluster");
    try (Background submit =
        new Background(cluster.submit(options, script.arguments(out)), scratch)) {
      assertThat(submit.awaitExit()).as(submit.output()).isZero();
    }

    assertThat(ResultFolder.open(out.toString()).manifest().outcome().status())
        .isEqualTo("complete");
    assertThat(DuckDb.tables(out)).isEqualTo(local);
  }

  @Test
  void aSpeculativeCopyRescuesAStalledTaskAndDoublesNothing() throws IOException {
    script.set("stall");
    List<String> arguments =
        script.arguments(
            out,
            A_BATCH_A_RUN,
            "--conf=spark.speculation=true",
            "--conf=spark.speculation.quantile=0",
            "--conf=spark.speculation.multiplier=1",
            "--conf=spark.speculation.task.duration.threshold=1s",
            "--conf=spark.speculation.efficiency.enabled=false");
    try (Background driver = new Background(cluster.launch(arguments), scratch)) {
      assertThat(driver.awaitExit()).as(driver.output()).isZero();
    }

    assertThat(script.folder().resolve("stall")).doesNotExist();
    assertThat(DuckDb.tables(out)).isEqualTo(local);
  }

  @Test
  void aDriverKilledWhileItsExecutorsAreInTasksResumesAtOnce() throws IOException {
    List<String> arguments = script.arguments(out, A_BATCH_A_RUN);
    script.holdAfter(5);
    try (Background driver = new Background(cluster.launch(arguments), scratch)) {
      driver.await("both executors", bothExecutorsWait());
      driver.kill();
    }
    script.clear("hold");

    assertThat(script.run(out).status()).isZero();
    assertThat(DuckDb.tables(out)).isEqualTo(local);
  }

  @Test
  void aFolderThatTheExecutorsCannotSeeIsRefused() throws IOException {
    // This path is another folder for each process, as a driver's own disk is on a real cluster.
    ProcessBuilder launch = cluster.launch(script.arguments("/proc/self/cwd/out"));
    try (Background driver = new Background(launch.directory(scratch.toFile()), scratch)) {
      assertThat(driver.awaitExit()).as(driver.output()).isEqualTo(2);
      assertThat(driver.output()).contains("error: the executors cannot see /proc/self/cwd/out");
    }

    assertThat(DuckDb.tableFolders(out)).isEmpty();
    assertThat(ResultFolder.open(out.toString()).manifest().outcome().error())
        .contains("cannot see");
  }

  /** The solver comes from the one jar, and the trials run on the executors. */
  @Test
  void aPlanUnderSparkSubmitEqualsTheLocalOne() throws IOException {
    Path catalog =
        Files.writeString(
            scratch.resolve("catalog.csv"),
            "sn,cpu_milli,memory_mib,gpu,model,price_per_hour\nbig,96000,458752,8,A100,27\nsmall,32000,131072,2,T4,8\n");
    List<String> plan =
        List.of(
            "plan",
            "--catalog=" + catalog,
            "--policy=best-fit",
            "--inflation=1.1",
            "--seed=1",
            "--max-trials=8");
    String here = Cli.run(plan.toArray()).out();
    assertThat(here).contains("an hour");
    try (Background driver =
        new Background(
            cluster.submit(
                List.of(), Stream.concat(plan.stream(), Stream.of("--verbose")).toList()),
            scratch)) {
      assertThat(driver.awaitExit()).as(driver.output()).isZero();
      assertThat(driver.output())
          .contains(here.lines().toList())
          .containsPattern("Finished task .*executor \\d")
          .doesNotContain("ojAlgo");
    }
  }
}
