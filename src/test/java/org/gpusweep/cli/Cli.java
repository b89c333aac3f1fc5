package org.gpusweep.cli;

import java.io.StringWriter;
import java.util.Arrays;
import org.gpusweep.testing.Programs.Finished;

/** Runs a command in the test's own process. */
public final class Cli {
  private Cli() {}

  /** Each argument is taken as its text, so paths and numbers will do. */
  public static Finished run(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(Arrays.stream(args).map(Object::toString).toArray(String[]::new), out, err);
    return new Finished(status, out.toString(), err.toString());
  }
}
