package org.gpusweep.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.jar.JarFile;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher's decisions, seen through a JDK and a Maven that only say how they were called. */
class LauncherIT {
  private static final String JAVA =
      """
      case $1 in -fullversion) echo "openjdk full version \\"${VERSION:-17.0.9+9}\\"" >&2; exit; esac
      for arg; do
        case $arg in -XX:ArchiveClassesAtExit=*)
          echo trained >>"$LOG"; echo classes >"${arg#*=}"; exit "${TRAINING_STATUS:-0}"
        esac
      done
      printf '%s\\n' "$@"
      exit "${STATUS:-0}"
      """;
  private static final String MAVEN =
      """
      echo built >>"$LOG"; echo maven talks; sleep "${BUILD_S:-0}"
      mkdir -p target/lib; echo jar >target/gpusweep.jar; exit "${BUILD_STATUS:-0}"
      """;

  @TempDir Path folder;
  private Path root;

  @BeforeEach
  void makeCheckout() throws IOException {
    root = Files.createDirectories(folder.resolve("my checkout")).toRealPath();
    script(root.resolve("gpusweep"), Files.readString(Path.of(Programs.launcher())));
    script(folder.resolve("jdk/bin/java"), "#!/bin/sh\n" + JAVA);
    script(folder.resolve("bin/mvn"), "#!/bin/sh\n" + MAVEN);
    for (String source : List.of("pom.xml", "src/main/A.java", "data/pods.csv")) {
      script(root.resolve(source), "");
    }
    Files.createFile(folder.resolve("log"));
    Files.createSymbolicLink(folder.resolve("bin/first"), Path.of("../my checkout/gpusweep"));
    Files.createSymbolicLink(folder.resolve("link"), folder.resolve("bin/first"));
  }

  private static void script(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** Through two links and from another directory, with variables given as NAME=VALUE. */
  private Finished launch(List<String> variables, String... args) {
    List<String> command = new ArrayList<>(List.of(folder.resolve("link").toString()));
    command.addAll(List.of(args));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
    builder.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
    builder.environment().put("LOG", folder.resolve("log").toString());
    variables.forEach(each -> builder.environment().put(each.split("=")[0], each.split("=", 2)[1]));
    return Programs.run(builder, Duration.ofMinutes(1));
  }

  private long count(String event) throws IOException {
    return Files.readAllLines(folder.resolve("log")).stream().filter(event::equals).count();
  }

  @Test
  void itBuildsOnceAndPassesArgumentsAndTheStatusThrough() throws IOException {
    Finished first = launch(List.of("STATUS=3"), "simulate", "a b", "*", "");
    Finished second = launch(List.of(), "simulate");

    assertThat(first.status()).isEqualTo(3);
    assertThat(first.out().lines())
        .contains(root + "/target/gpusweep.jar:" + root + "/target/lib/*")
        .endsWith("org.gpusweep.cli.Main", "simulate", "a b", "*", "");
    assertThat(first.out()).doesNotContain("maven talks");
    assertThat(first.err()).contains("maven talks");
    assertThat(second.err()).isEmpty();
    assertThat(second.out()).contains("-XX:SharedArchiveFile=");
    assertThat(count("built")).isOne();
    assertThat(count("trained")).isEqualTo(3);
  }

  @Test
  void aChangedOrDeletedSourceBuildsAgain() throws Exception {
    launch(List.of(), "policies");
    Thread.sleep(50);
    Files.writeString(root.resolve("data/pods.csv"), "changed");
    launch(List.of(), "policies");
    Thread.sleep(50);
    Files.delete(root.resolve("src/main/A.java"));
    launch(List.of(), "policies");
    launch(List.of(), "policies");

    assertThat(count("built")).isEqualTo(3);
  }

  @Test
  void aJarThatMavenRemadeGetsANewArchiveAndNoBuild() throws IOException {
    launch(List.of(), "policies");
    Files.setLastModifiedTime(
        root.resolve("target/gpusweep.jar"), FileTime.from(Instant.now().plusSeconds(5)));
    launch(List.of(), "policies");

    assertThat(count("built")).isOne();
    assertThat(count("trained")).isEqualTo(4);
  }

  @Test
  void twoLaunchesAtOnceShareOneBuild() throws IOException {
    var other = CompletableFuture.supplyAsync(() -> launch(List.of("BUILD_S=1"), "policies"));

    assertThat(launch(List.of("BUILD_S=1"), "policies").status()).isZero();
    assertThat(other.join().status()).isZero();
    assertThat(count("built")).isOne();
  }

  @Test
  void whatAFailedOrKilledBuildLeftIsNotRunAndBlocksNothing() throws Exception {
    Finished failed = launch(List.of("BUILD_STATUS=1"), "policies");
    Process ended = new ProcessBuilder("true").start();
    ended.waitFor();
    Files.createSymbolicLink(root.resolve("target/build.lock"), Path.of("" + ended.pid()));

    assertThat(failed.status()).isEqualTo(2);
    assertThat(failed.out()).isEmpty();
    assertThat(launch(List.of(), "policies").status()).isZero();
    assertThat(count("built")).isEqualTo(2);
  }

  @Test
  void anArchiveThatCannotBeMadeIsDoneWithoutAndNotTriedAgain() throws IOException {
    launch(List.of("TRAINING_STATUS=1"), "policies");
    Finished finished = launch(List.of(), "policies");

    assertThat(finished.out()).contains("policies").doesNotContain("SharedArchiveFile");
    assertThat(count("trained")).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "VERSION=1.8.0_392-b08, is Java 8",
    "VERSION=11.0.21+9, is Java 11",
    "JAVA_HOME=/no/such/jdk, has no bin/java"
  })
  void anUnsuitableJdkIsOneLineBeforeAnyBuild(String variable, String message) throws IOException {
    Finished finished = launch(List.of(variable), "run");

    assertThat(finished.status()).isEqualTo(2);
    assertThat(finished.err()).contains(message, "JDK 17, 21 or 25").hasLineCount(1);
    assertThat(count("built")).isZero();
  }

  @Test
  void theUsersOptionsComeLastAndReplaceTheHeapAndCollector() {
    Finished finished = launch(List.of("GPUSWEEP_JAVA_OPTS=-Xmx200m  -XX:+UseG1GC"), "run");

    assertThat(finished.out().lines()).containsSequence("-Xmx200m", "-XX:+UseG1GC", "-cp");
    assertThat(finished.out()).doesNotContain("-Xms", "SerialGC");
  }

  @Test
  void theLauncherOpensWhatTheJarsManifestOpens() throws IOException {
    try (JarFile jar = new JarFile("target/gpusweep.jar")) {
      String opens = jar.getManifest().getMainAttributes().getValue("Add-Opens");

      assertThat(launch(List.of(), "run").out().lines().filter(line -> line.contains("add-opens")))
          .map(line -> line.split("=")[1])
          .containsExactlyInAnyOrder(opens.split(" "));
    }
  }
}
