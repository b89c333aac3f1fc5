package org.gpusweep.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Finds and runs the real programs that integration tests use. */
public final class Programs {
  private Programs() {}

  /** What a program that ran to its end gave. */
  public record Finished(int status, String out, String err) {}

  /**
   * The program in {@code GPUSWEEP_TOOLS/bin}, else on the PATH. A test that lacks it is skipped,
   * or fails in CI.
   */
  public static Path find(String name) {
    String tools = System.getenv("GPUSWEEP_TOOLS");
    String path =
        (tools == null ? "" : tools + "/bin" + File.pathSeparator) + System.getenv("PATH");
    for (String folder : path.split(File.pathSeparator)) {
      if (Files.isExecutable(Path.of(folder, name))) {
        return Path.of(folder, name);
      }
    }
    return SharedData.missing(name + " is not installed");
  }

  /**
   * The home of a JDK of that version: the one that {@code .ci/install} made, else the system's.
   */
  public static Path jdk(int version) {
    File[] system = requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0]);
    Path installed = Path.of(System.getenv("GPUSWEEP_TOOLS") + "/jdk-" + version + "/lib/jvm");
    return Stream.concat(Stream.of(installed), Stream.of(system).sorted().map(File::toPath))
        .filter(home -> Files.exists(home.resolve("bin/javac")))
        .filter(home -> run(home + "/bin/javac", "-version").out().startsWith("javac " + version))
        .findFirst()
        .orElseGet(() -> SharedData.missing("JDK " + version + " is not installed"));
  }

  /** The project's launcher. Tests run in the project's root. */
  public static String launcher() {
    return Path.of("gpusweep").toAbsolutePath().toString();
  }

  public static Finished run(String... command) {
    return run(new ProcessBuilder(command), Duration.ofMinutes(10));
  }

  /** Runs the program with no input, and ends it and its children if it outlasts the limit. */
  public static Finished run(ProcessBuilder builder, Duration limit) {
    try {
      Path out = Files.createTempFile("gpusweep", ".out");
      Path err = Files.createTempFile("gpusweep", ".err");
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        process.getOutputStream().close();
        if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
          throw new AssertionError(builder.command() + " outlasted " + limit + ": " + text(err));
        }
        return new Finished(process.exitValue(), text(out), text(err));
      } finally {
        kill(process);
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Sends SIGKILL to a process that the test started and to its children, and waits for it. */
  public static void kill(Process process) {
    var children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  /** A port that is free on 127.0.0.1. */
  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
