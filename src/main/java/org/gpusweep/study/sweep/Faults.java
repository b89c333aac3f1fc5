package org.gpusweep.study.sweep;

import org.gpusweep.model.InputException;
import org.gpusweep.study.results.StorageException;

/** Finds the one line that matters in what Spark throws. */
final class Faults {
  private Faults() {}

  static RuntimeException explain(Throwable fault) {
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof InputException
          || cause instanceof StorageException
          || cause instanceof SweepException) {
        return (RuntimeException) cause;
      }
    }
    String line = firstLine(fault);
    boolean stopped = line.contains("SparkContext");
    return new SweepException(
        stopped ? "Spark was stopped before the sweep had ended" : "Spark gave up: " + line, fault);
  }

  static String firstLine(Throwable fault) {
    String message = fault.getMessage() == null ? "" : fault.getMessage();
    return message.strip().lines().findFirst().orElse(fault.toString());
  }
}
