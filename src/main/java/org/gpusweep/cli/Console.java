package org.gpusweep.cli;

import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command's two streams. Mix it in with {@code @Mixin}. */
@Command
final class Console {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  /** For results. It is buffered, and flushed when the command ends. */
  PrintWriter out() {
    return command.commandLine().getOut();
  }

  /** For progress and warnings. It is flushed at each line. */
  PrintWriter err() {
    return command.commandLine().getErr();
  }

  void warn(String text) {
    warn(err(), text);
  }

  static void warn(PrintWriter err, String text) {
    err.println("warning: " + oneLine(text));
  }

  /** Users' text must not break a line or steer a terminal. */
  static String oneLine(String text) {
    StringBuilder line = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      line.append(Character.isISOControl(text.charAt(i)) ? ' ' : text.charAt(i));
    }
    return line.toString();
  }
}
