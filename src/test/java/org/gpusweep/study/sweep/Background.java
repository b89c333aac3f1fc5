package org.gpusweep.study.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.gpusweep.testing.Programs;

/** A process that runs while the test goes on, with both of its streams in one file. */
public final class Background implements AutoCloseable {
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final Process process;
  private final Path log;

  public Background(ProcessBuilder builder, Path logs) throws IOException {
    log = Files.createTempFile(logs, "process", ".log");
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process.getOutputStream().close();
  }

  /** Waits for something that must happen while the process is alive. */
  public void await(String what, BooleanSupplier happened) {
    await(what, happened, TimeUnit.MILLISECONDS.toNanos(50));
  }

  void await(String what, BooleanSupplier happened, long pauseNanos) {
    long start = System.nanoTime();
    for (boolean alive = true; !happened.getAsBoolean(); alive = process.isAlive()) {
      if (!alive || System.nanoTime() - start > PATIENCE_NANOS) {
        throw new AssertionError("waited in vain for " + what + ": " + output());
      }
      LockSupport.parkNanos(pauseNanos);
    }
  }

  public void awaitOutput(String text) {
    await("'" + text + "'", () -> output().contains(text));
  }

  int awaitExit() {
    await("its end", () -> !process.isAlive());
    return process.exitValue();
  }

  long pid() {
    return process.pid();
  }

  String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** SIGKILL, at once and for this process alone. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** SIGKILL, for its children too. */
  @Override
  public void close() {
    Programs.kill(process);
  }
}
