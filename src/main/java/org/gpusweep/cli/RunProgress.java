package org.gpusweep.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.gpusweep.study.sweep.Progress;

/** A bar with the time left on a terminal; elsewhere plain lines, ever further apart. */
final class RunProgress implements Progress {
  private static final int BAR_WIDTH = 24;
  private static final String ERASE_LINE = "\r\033[K";
  private static final long MIN_GAP_MS = 5_000;
  private static final long MAX_GAP_MS = 300_000;

  private final PrintWriter err;
  private final boolean terminal;
  private final LongSupplier clockMs;
  private boolean barShown;
  private long startMs = -1;
  private long lastLineMs;
  private long highest;

  RunProgress(PrintWriter err) {
    this(err, isTerminal(), () -> System.nanoTime() / 1_000_000 & Long.MAX_VALUE);
  }

  RunProgress(PrintWriter err, boolean terminal, LongSupplier clockMs) {
    this.err = err;
    this.terminal = terminal;
    this.clockMs = clockMs;
  }

  /** Java knows only whether standard input and output both are; Linux tells of standard error. */
  @SuppressWarnings("SystemConsoleNull") // From Java 22 on a console may be no terminal.
  private static boolean isTerminal() {
    if ("dumb".equals(System.getenv("TERM"))) {
      return false;
    }
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
          .toString()
          .matches("/dev/(pts|tty).*");
    } catch (IOException | UnsupportedOperationException notLinux) {
      return System.console() != null;
    }
  }

  @Override
  public void advanced(long tried, long toCompute) {
    long now = clockMs.getAsLong();
    if (startMs < 0) {
      startMs = now;
      lastLineMs = now;
    }
    highest = Math.max(highest, tried);
    long elapsedMs = now - startMs;
    String text =
        String.format(
            Locale.ROOT, "%,d of %,d runs (%d%%)", highest, toCompute, 100 * highest / toCompute);
    if (highest == toCompute) {
      text += " in " + duration(elapsedMs);
    } else if (highest > 0) {
      text += ", about " + duration(elapsedMs * (toCompute - highest) / highest) + " left";
    }
    long gapMs = Math.max(MIN_GAP_MS, Math.min(elapsedMs / 5, MAX_GAP_MS));
    if (terminal) {
      int full = (int) (BAR_WIDTH * highest / toCompute);
      err.print(ERASE_LINE + "[" + "#".repeat(full) + "-".repeat(BAR_WIDTH - full) + "] " + text);
      err.flush();
      barShown = true;
    } else if (highest == toCompute || now - lastLineMs >= gapMs) {
      err.println(text);
      lastLineMs = now;
    }
  }

  private static String duration(long ms) {
    long seconds = Math.max(1, Math.round(ms / 1000.0));
    if (seconds < 100) {
      return seconds + " s";
    }
    long minutes = Math.round(seconds / 60.0);
    return minutes < 100 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
  }

  @Override
  public void warn(String text) {
    clear();
    Console.warn(err, text);
  }

  /** Names a further sweep, and counts from 0 again. */
  void next(String step) {
    clear();
    err.println(step);
    startMs = -1;
    highest = 0;
  }

  /** Takes the bar away. */
  void clear() {
    if (barShown) {
      err.print(ERASE_LINE);
      err.flush();
      barShown = false;
    }
  }
}
