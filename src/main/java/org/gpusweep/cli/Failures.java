package org.gpusweep.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.gpusweep.engine.simulation.RunException;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.gpusweep.study.results.StorageException;
import org.gpusweep.study.sweep.Faults;
import org.gpusweep.study.sweep.SweepException;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what a command threw into a message and an exit status. */
final class Failures {
  private static final int MAX_CAUSES = 20;

  private Failures() {}

  /** Only a fault in the program gets a stack trace. */
  static int report(Throwable thrown, PrintWriter err) {
    Throwable failure =
        thrown instanceof ExecutionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    if (failure instanceof ParameterException usage) {
      return say(usage(usage), Main.BAD_INPUT, err);
    }
    if (failure instanceof InputException || failure instanceof InvalidPathException) {
      return say("" + failure.getMessage(), Main.BAD_INPUT, err);
    }
    Throwable cause = failure;
    for (int i = 0; cause != null && i < MAX_CAUSES; i++, cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        return say(Faults.outOfMemory(true), Main.FAILED, err);
      }
    }
    if (failure instanceof StorageException
        || failure instanceof SweepException
        || failure instanceof RunException) {
      return say("" + failure.getMessage(), Main.FAILED, err);
    }
    if (failure instanceof IOException io) {
      return say(describe(io), Main.FAILED, err);
    }
    if (failure instanceof UncheckedIOException io && io.getCause() != null) {
      return say(describe(io, io.getCause()), Main.FAILED, err);
    }
    say("unexpected failure: " + failure, Main.FAILED, err);
    failure.printStackTrace(err);
    return Main.FAILED;
  }

  /** Whether the reader has gone, as {@code head} does once it has its lines. */
  static boolean isClosedPipe(IOException failure) {
    return ("" + failure.getMessage()).toLowerCase(Locale.ROOT).contains("pipe");
  }

  static String describe(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return failure.getMessage() + ": no such file or folder";
    }
    if (failure instanceof AccessDeniedException) {
      return failure.getMessage() + ": permission denied";
    }
    return failure.getMessage() == null ? failure.toString() : failure.getMessage();
  }

  /** The wrapper's own words, if it has any, and then the cause's. */
  private static String describe(UncheckedIOException wrapper, IOException cause) {
    String own = "" + wrapper.getMessage();
    if (own.equals(cause.toString())) {
      return describe(cause);
    }
    return own.contains(describe(cause)) ? own : own + ": " + describe(cause);
  }

  private static int say(String message, int status, PrintWriter err) {
    err.println("error: " + Console.oneLine(message));
    return status;
  }

  private static String usage(ParameterException failure) {
    CommandSpec command = failure.getCommandLine().getCommandSpec();
    String hint = "; see '" + command.qualifiedName() + " --help'";
    if (!(failure instanceof UnmatchedArgumentException unmatched)
        || unmatched.getUnmatched().isEmpty()) {
      return failure.getMessage() + hint;
    }
    String word = unmatched.getUnmatched().get(0);
    if (word.startsWith("-")) {
      List<String> flags = new ArrayList<>();
      command.options().stream().filter(o -> !o.hidden()).forEach(o -> flags.add(o.longestName()));
      String message = Suggestions.unknown("option", word.split("=", 2)[0], flags);
      return message.endsWith("?") ? message : "unknown option '" + word + "'" + hint;
    }
    return command.subcommands().isEmpty()
        ? "unexpected argument '" + word + "'" + hint
        : Suggestions.unknown("command", word, command.subcommands().keySet());
  }
}
