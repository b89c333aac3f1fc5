package org.gpusweep.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the worked example away from the source tree, as an author would, and sweeps it. */
class PluginExampleIT {
  private static final Path EXAMPLE = Path.of("examples/plugin");
  private static final String PRODUCT = Path.of("target/gpusweep.jar").toAbsolutePath().toString();
  private static final String JOB = EXAMPLE.resolve("job.yaml").toAbsolutePath().toString();

  @TempDir static Path folder;
  private static String jar;

  @BeforeAll
  static void build() throws IOException {
    try (Stream<Path> files = Files.walk(EXAMPLE)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path relative = EXAMPLE.relativize(file);
        if (!relative.startsWith("target")) {
          Files.createDirectories(folder.resolve(relative).getParent());
          Files.copy(file, folder.resolve(relative));
        }
      }
    }
    succeed(Programs.find("mvn").toString(), "-B", "-q", "package", "-Dgpusweep.jar=" + PRODUCT);
    jar = folder.resolve("target/cpu-reserve.jar").toString();
  }

  @Test
  void theContractCheckPassesIt() {
    assertThat(succeed(Programs.launcher(), "policies", "--check", "--jars", jar))
        .contains(
            "cpu-reserve: ok",
            "small-first: ok",
            "shares-on-small-nodes: ok",
            "free-whole-gpus: ok");
  }

  @Test
  void itsOptionIsSweptAlikeLocallyAndUnderSparkSubmit() throws SQLException {
    succeed(Programs.launcher(), "run", JOB, "--jars", jar, "--out", "local");
    succeed(
        Programs.find("spark-submit").toString(),
        "--master=local[2]",
        "--conf=spark.ui.enabled=false",
        "--jars=" + jar,
        PRODUCT,
        "run",
        JOB,
        "--out=submitted");
    List<String> local = rows("local", "run_id || policy || status || allocated_milli");
    assertThat(local).hasSize(40);
    assertThat(rows("submitted", "run_id || policy || status || allocated_milli")).isEqualTo(local);
    assertThat(rows("local", "sum(allocated_milli) OVER (PARTITION BY policy)"))
        .as("each value of the option is a policy with results of its own")
        .hasSize(4);
  }

  @Test
  void itsQueueItsFilterAndItsDeschedulerAreSwept() throws SQLException {
    for (String job : List.of("queue", "rules")) {
      succeed(
          Programs.launcher(),
          "run",
          "" + EXAMPLE.resolve(job + ".yaml").toAbsolutePath(),
          "--jars",
          jar,
          "--out",
          job);
    }

    assertThat(rows("queue", "queue || ' ' || status"))
        .containsExactly(
            "any-fit ok", "fifo ok", "small-first(aging=0) ok", "small-first(aging=10) ok");
    assertThat(rows("queue", "round(sum(wait_mean_s) OVER (PARTITION BY queue), 3)")).hasSize(4);
    assertThat(rows("rules", "sum(allocated_milli) OVER (PARTITION BY \"filter\")")).hasSize(3);
    assertThat(
            DuckDb.value(
                folder.resolve("rules"),
                "select max(demand_milli) <= 500 from {moves} where deschedule_policy = 'free-whole-gpus'"))
        .isEqualTo("true");
  }

  private static List<String> rows(String results, String expression) throws SQLException {
    List<String> rows = new ArrayList<>();
    String query = "SELECT DISTINCT " + expression + " FROM read_parquet(?) ORDER BY 1";
    try (var database = DriverManager.getConnection("jdbc:duckdb:");
        var statement = database.prepareStatement(query)) {
      statement.setString(1, folder.resolve(results).resolve("runs/*.parquet").toString());
      for (ResultSet row = statement.executeQuery(); row.next(); ) {
        rows.add(row.getString(1));
      }
    }
    return rows;
  }

  private static String succeed(String... command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    // The spark-submit script asks this Python where Spark is installed.
    builder.environment().put("PYSPARK_DRIVER_PYTHON", Programs.find("python").toString());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().put("SPARK_LOCAL_HOSTNAME", "127.0.0.1");
    Programs.Finished finished = Programs.run(builder, Duration.ofMinutes(10));
    assertThat(finished.status()).as(finished.out() + finished.err()).isZero();
    return finished.out();
  }
}
