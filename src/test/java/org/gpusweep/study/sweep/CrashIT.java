package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.cli.Main;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.study.results.RenamingFileSystem;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real drivers that are killed, meet one another, or cannot write. */
class CrashIT {
  private static final int KILLS = Integer.getInteger("gpusweep.kills", 20);
  private static final String A_BATCH_A_RUN = "--conf=spark.gpusweep.batchSeconds=0";
  private static final int RENAME_MS = 40;

  @TempDir Path scratch;
  private Script script;

  @BeforeEach
  void writeTheJob() throws IOException {
    script = new Script(scratch);
  }

  /** A killed Spark leaves its temporary files behind, so they go where the test cleans up. */
  private ProcessBuilder launcher(List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(Programs.launcher()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder
        .environment()
        .put("GPUSWEEP_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + scratch);
    return builder;
  }

  /** A local publication is over in microseconds. With slow renames, a kill can aim into one. */
  private ProcessBuilder withSlowRenames(Path out) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.add("-Djava.io.tmpdir=" + scratch);
    String classPath = script.jar() + File.pathSeparator + System.getProperty("java.class.path");
    command.addAll(List.of("-cp", classPath, Main.class.getName()));
    command.addAll(
        script.arguments(
            "renaming://" + out,
            A_BATCH_A_RUN,
            "--conf=spark.hadoop.fs.renaming.impl=" + RenamingFileSystem.class.getName(),
            "--conf=spark.hadoop.fs.renaming.delay.ms=" + RENAME_MS));
    return new ProcessBuilder(command);
  }

  @Test
  void killedAtRandomMomentsEachFolderResumesToTheUnbrokenOne() throws IOException {
    Map<String, List<String>> unbroken = script.unbroken();
    Random random = new Random(3);
    int halfPublished = 0;
    for (int kill = 0; kill < KILLS; kill++) {
      Path out = scratch.resolve("out-" + kill);
      boolean slow = kill % 3 == 1;
      // From the opening to the last batch; a few kills go on into the summary or Spark's start.
      int entry = slow ? 2 + random.nextInt(6) : 1 + random.nextInt(Script.RUNS / 2);
      long delayMicros =
          random.nextInt(slow ? 6 * RENAME_MS * 1000 : kill % 3 == 0 ? 300 : 1 << 20);
      ProcessBuilder builder =
          slow ? withSlowRenames(out) : launcher(script.arguments(out, A_BATCH_A_RUN));
      try (Background driver = new Background(builder, scratch)) {
        Path awaited = entry(out, entry);
        driver.await("the folder", () -> Files.exists(out));
        driver.await("entry " + entry, () -> Files.exists(awaited), 300_000);
        LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(delayMicros));
        driver.kill();
      }
      halfPublished += isHalfPublished(out) ? 1 : 0;

      Finished resumed = script.run(out);
      assertThat(resumed.status()).as(resumed.err()).isZero();
      assertThat(resumed.err()).doesNotContain("warning");
      assertThat(DuckDb.tables(out)).as("kill %d", kill).isEqualTo(unbroken);
    }
    System.out.println(halfPublished + " of " + KILLS + " kills fell within a publication");
    assertThat(halfPublished).isGreaterThanOrEqualTo(KILLS / 5);
  }

  private static Path entry(Path out, int number) {
    return out.resolve(String.format(Locale.ROOT, "_gpusweep/log/%06d.json", number));
  }

  /** Whether the last entry names a file that is not yet in its table. */
  private static boolean isHalfPublished(Path out) throws IOException {
    Path last = entry(out, entry(out, 1).getParent().toFile().list().length);
    for (JsonNode file : new ObjectMapper().readTree(last.toFile()).get("added")) {
      if (!Files.exists(out.resolve(file.get("path").asText()))) {
        return true;
      }
    }
    return false;
  }

  @Test
  void aSecondDriverWaitsForTheFirstWhichListensOnlyOnLoopbackAndLeavesNoLitter()
      throws IOException {
    Map<String, List<String>> unbroken = script.unbroken();
    Path home = Files.createDirectory(scratch.resolve("home"));
    ProcessBuilder builder = launcher(script.arguments("out")).directory(home.toFile());
    script.holdAfter(2);
    try (Background first = new Background(builder, scratch)) {
      first.await("a run to wait", () -> script.held().findAny().isPresent());
      assertThat(listeningAddresses(first.pid()))
          .isNotEmpty()
          .allMatch(at -> at.endsWith("0100007F"));
      try (Background second = new Background(builder, scratch)) {
        second.awaitOutput("another gpusweep is writing to out; waiting");
        script.clear("hold");

        assertThat(first.awaitExit()).as(first.output()).isZero();
        assertThat(second.awaitExit()).as(second.output()).isZero();
        assertThat(second.output()).contains("(24 runs, 0 computed now)");
      }
    }
    assertThat(DuckDb.tables(home.resolve("out"))).isEqualTo(unbroken);
    assertThat(home.toFile().list()).containsExactly("out");
  }

  /** In Linux's spelling, where 127.0.0.1 is 0100007F. */
  private static List<String> listeningAddresses(long pid) throws IOException {
    List<String> open = new ArrayList<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        if (Files.isSymbolicLink(descriptor) && !Files.isRegularFile(descriptor)) {
          open.add(Files.readSymbolicLink(descriptor).toString());
        }
      }
    }
    List<String> addresses = new ArrayList<>();
    for (String table : List.of("tcp", "tcp6")) {
      Path file = Path.of("/proc/" + pid + "/net/" + table);
      for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
        String[] cells = line.strip().split("\\s+");
        if (cells[3].equals("0A") && open.contains("socket:[" + cells[9] + "]")) {
          addresses.add(cells[1].split(":")[0]);
        }
      }
    }
    return addresses;
  }

  @Test
  void aWriteThatTheSystemRefusesGivesOneLineAndAFolderThatResumes() throws IOException {
    Path out = scratch.resolve("out");
    Path whole = scratch.resolve("whole");
    List<String> job = List.of("run", "--policy=random", "--inflation=30", "--keep=placements");
    ProcessBuilder limited =
        launcher(with(job, "--seed=1..16", "--master=local[1]", "--out=" + out));
    // The class archive is made first, as it would not fit the limit.
    assertThat(
            Programs.run(launcher(with(job, "--seed=1", "--out=" + out)), Duration.ofMinutes(10))
                .status())
        .isZero();
    limited.command().addAll(0, List.of("bash", "-c", "ulimit -f 512 && exec \"$@\"", "bash"));
    Finished refused = Programs.run(limited, Duration.ofMinutes(10));

    assertThat(refused.status()).as(refused.err()).isEqualTo(1);
    assertThat(refused.err())
        .endsWith("error: cannot write to " + out + ": File too large\n")
        .doesNotContain("\tat ");
    assertThat(ResultFolder.open(out.toString()).manifest().outcome().status())
        .isEqualTo("stopped");
    assertThat(out.resolve("_gpusweep/staging")).isEmptyDirectory();
    assertThat(Cli.run(with(job, "--seed=1..16", "--out=" + out).toArray()).status()).isZero();
    Cli.run(with(job, "--seed=1..16", "--out=" + whole).toArray());
    for (String table : DuckDb.tableFolders(whole)) {
      String digest =
          "select count(*), sum(hash(t)) from (select columns(c -> c <> 'cpu_ms') from {%s}) t"
              .formatted(table);
      assertThat(DuckDb.value(out, digest)).as(table).isEqualTo(DuckDb.value(whole, digest));
    }
  }

  private static List<String> with(List<String> arguments, String... more) {
    return Stream.concat(arguments.stream(), Stream.of(more)).toList();
  }
}
