package org.gpusweep.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.gpusweep.cli.Cli;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The product as a user installs it, away from the checkout and on JDK 25. */
class InstallIT {
  @TempDir Path folder;
  private final Path jdk = Programs.jdk(25);

  @Test
  void theUnpackedDistributionRunsTheExampleAndThePaper() throws Exception {
    String name = "gpusweep-" + version();
    // Java 17 archives no class from a path with a space, so the clone is the one that has a space.
    Path parent = Files.createDirectory(folder.resolve("tools"));
    run("tar", "-xzf", Path.of("target", name + ".tar.gz").toAbsolutePath(), "-C", parent);
    Path home = parent.resolve(name);
    Path launcher = Files.createSymbolicLink(folder.resolve("gpusweep"), home.resolve("gpusweep"));

    assertThat(home.toFile().list())
        .contains("LICENSE", "NOTICE", "README.md", "conf", "data", "docs", "jobs", "notebooks");
    assertThat(home.resolve("THIRD-PARTY.txt")).content().contains("spark-core", "picocli");
    assertThat(run(launcher, "--version").out()).isEqualTo("gpusweep " + version() + "\n");
    Finished example = run(launcher, "run", "--out", "example");
    assertThat(example.out()).contains("min-waste", "best-fit");
    assertThat(example.err()).doesNotContain("WARNING");
    assertThat(folder.resolve("example/gpusweep-history.json"))
        .content()
        .contains("\"java\" : \"25");
    assertThat(run(launcher, "sql", "example", "select max(seed) > 0 from runs"))
        .matches(sql -> sql.out().contains("true") && sql.err().isEmpty());
    // The tests' own JDK gives the same rows.
    assertThat(Cli.run("run", "--out", folder.resolve("here")).status()).isZero();
    assertThat(DuckDb.tables(folder.resolve("example")))
        .isEqualTo(DuckDb.tables(folder.resolve("here")));

    Path classes = folder.resolve("classes.log");
    ProcessBuilder simulate = builder(launcher, "simulate", "--placements", "-");
    simulate.environment().put("GPUSWEEP_JAVA_OPTS", "-Xlog:class+load:file=" + classes);
    assertThat(Programs.run(simulate, Duration.ofMinutes(2)).out()).startsWith("seq,");
    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("org.gpusweep.cli.Main source: shared objects file"))
        .noneMatch(line -> line.matches(".* org\\.apache\\.(spark|hadoop|parquet)\\..*"));

    runsThePaper(launcher, home);
  }

  @Test
  void aFreshCloneBuildsItselfAndRunsThePaper() throws Exception {
    assumeTrue(Files.exists(Path.of(".git")), "these sources are not a git checkout");
    SharedData.path("openb");
    Path home = folder.resolve("my clone");
    run("git", "clone", "--quiet", "file://" + Path.of("").toAbsolutePath(), home);

    runsThePaper(home.resolve("gpusweep"), home);
    assertThat(run("git", "-C", home, "status", "--porcelain").out()).isEmpty();
  }

  @Test
  void theJarHoldsNothingThatSparkProvides() throws IOException {
    try (JarFile jar = new JarFile("target/gpusweep.jar")) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(
              name ->
                  name.matches(
                      "(org/gpusweep|org/ojalgo|picocli|com/fasterxml/jackson/dataformat/csv)/.*"));
    }
  }

  private void runsThePaper(Path launcher, Path home) throws SQLException {
    SharedData.path("openb");
    run(launcher, "run", home.resolve("jobs/fgd-paper.yaml"), "--out", "paper");
    String query =
        "SELECT count(*), max(allocated_milli) FILTER (policy = 'fgd' AND seed = 42"
            + " AND workload = 'openb_pod_list_default')"
            + (" FROM '" + folder + "/paper/runs/*.parquet' WHERE status = 'ok'");
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckdb.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      assertThat(row.next()).isTrue();
      assertThat(row.getLong(1)).isEqualTo(1020);
      assertThat(row.getLong(2)).isEqualTo(5_919_410);
    }
  }

  private static String version() throws IOException {
    try (JarFile jar = new JarFile("target/gpusweep.jar")) {
      return jar.getManifest().getMainAttributes().getValue("Implementation-Version");
    }
  }

  private ProcessBuilder builder(Object... command) {
    ProcessBuilder builder =
        new ProcessBuilder(Arrays.stream(command).map(Object::toString).toList());
    builder
        .environment()
        .computeIfPresent(
            "GPUSWEEP_DATA", (name, data) -> Path.of(data).toAbsolutePath().toString());
    builder.environment().put("JAVA_HOME", jdk.toString());
    return builder.directory(folder.toFile());
  }

  private Finished run(Object... command) {
    Finished finished = Programs.run(builder(command), Duration.ofMinutes(15));
    assertThat(finished.status()).as(finished.err()).isZero();
    return finished;
  }
}
