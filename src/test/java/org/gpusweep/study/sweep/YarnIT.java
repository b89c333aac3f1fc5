package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.input.text.Source;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.study.results.Location;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.S3Server;
import org.gpusweep.study.results.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's command on a real YARN in cluster mode, with inputs and results on HDFS. */
class YarnIT {
  @TempDir Path folder;

  @Test
  void aSweepWithAPluginResumesAfterItsDriverIsKilled() throws IOException {
    Path spark = Standalone.home();
    try (Background hadoop = new Background(miniHadoop(spark), folder)) {
      Script script = new Script(folder);
      Map<String, List<String>> local = script.unbroken();
      hadoop.awaitOutput("Ready at ");
      String address = hadoop.output().split("Ready at ", 2)[1].lines().findFirst().orElseThrow();
      Store hdfs = Location.of(address + "/").open();
      hdfs.put("jobs/sweep.yaml", Files.readAllBytes(script.folder().resolve("job.yaml")));
      for (String name : List.of("nodes.csv", "pods.csv")) {
        hdfs.put("jobs/" + name, Files.readAllBytes(script.folder().resolve(name)));
      }
      ProcessBuilder submit =
          SparkManual.command(
              "YARN",
              folder,
              Map.of(
                  "--num-executors 20",
                  "--num-executors 1",
                  "my-policy.jar",
                  script.jar().toString()),
              "spark.yarn.jars=local:" + spark + "/jars/*",
              "spark.yarn.appMasterEnv.SPARK_LOCAL_IP=127.0.0.1",
              "spark.yarn.appMasterEnv.SPARK_LOCAL_HOSTNAME=127.0.0.1",
              "spark.executorEnv.SPARK_LOCAL_IP=127.0.0.1",
              "spark.driver.extraJavaOptions=" + Standalone.QUICK_JVM,
              "spark.gpusweep.batchSeconds=0");
      submit.environment().put("HADOOP_CONF_DIR", folder.resolve("hadoop").toString());

      script.holdAfter(9);
      try (Background first = new Background(submit, folder)) {
        first.await("a run that waits", () -> script.held().count() > 0);
        first.await("a batch", () -> hasRuns(address));
        ProcessHandle.of(hadoop.pid())
            .orElseThrow()
            .descendants()
            .filter(
                process ->
                    process
                        .info()
                        .commandLine()
                        .orElse("")
                        .matches("\\S*/java .*ApplicationMaster.*"))
            .findAny()
            .orElseThrow()
            .destroyForcibly();
        assertThat(first.awaitExit()).as(first.output()).isNotZero();
      }
      Set<String> published = hdfs.list("sweeps/one/runs").keySet();
      script.clear("hold");
      try (Background second = new Background(submit, folder)) {
        assertThat(second.awaitExit()).as(second.output()).isZero();
      }

      assertThat(hdfs.list("sweeps/one/runs").keySet())
          .containsAll(published)
          .hasSizeGreaterThan(published.size());
      assertThat(ResultFolder.open(address + "/sweeps/one").manifest().outcome().status())
          .isEqualTo("complete");
      S3Server.download(hdfs, "sweeps/one", folder.resolve("out"));
      assertThat(DuckDb.tables(folder.resolve("out"))).isEqualTo(local);
    }
  }

  private static boolean hasRuns(String address) {
    Source runs = Source.of(address + "/sweeps/one/runs");
    return runs.exists() && !runs.list().isEmpty();
  }

  private ProcessBuilder miniHadoop(Path spark) {
    String javaHome = System.getProperty("java.home");
    ProcessBuilder builder =
        new ProcessBuilder(
            javaHome + "/bin/java",
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            Path.of("target/minicluster").toAbsolutePath() + "/*:" + spark + "/jars/*",
            Path.of("src/test/resources/yarn/MiniHadoop.java").toAbsolutePath().toString());
    builder.environment().put("JAVA_HOME", javaHome);
    return builder.directory(folder.toFile());
  }
}
