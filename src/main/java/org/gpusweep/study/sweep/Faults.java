package org.gpusweep.study.sweep;

import org.gpusweep.engine.simulation.RunException;
import org.gpusweep.model.InputException;
import org.gpusweep.study.results.StorageException;

/** Finds the one line that matters in what Spark throws. */
public final class Faults {
  private static final String FOR_EXECUTORS =
      "raise spark.executor.memory, or lower spark.executor.cores";

  private Faults() {}

  static RuntimeException explain(Throwable fault) {
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof InputException
          || cause instanceof StorageException
          || cause instanceof SweepException
          || cause instanceof RunException) {
        return (RuntimeException) cause;
      }
    }
    String line = firstLine(fault);
    boolean stopped = line.contains("SparkContext");
    // An executor's JVM exits with 52 when its heap is full; a container that is too big gets 137.
    boolean full = ("" + fault.getMessage()).matches("(?s).*(OOM|code:? (52|137)\\b).*");
    return new SweepException(
        stopped
            ? "Spark was stopped before the sweep had ended"
            : "Spark gave up: " + line + (full ? "; if memory ran out, " + FOR_EXECUTORS : ""),
        fault);
  }

  /** With the remedy, for the driver's process or for an executor of a cluster. */
  public static String outOfMemory(boolean inDriver) {
    long heapMb = Runtime.getRuntime().maxMemory() >> 20;
    String forDriver =
        "give it more with GPUSWEEP_JAVA_OPTS=-Xmx"
            + (heapMb / 512 + 1)
            + "g, or spark-submit's --driver-memory";
    return "out of memory with a heap of "
        + heapMb
        + " MB; "
        + (inDriver ? forDriver : FOR_EXECUTORS);
  }

  static String firstLine(Throwable fault) {
    String message = fault.getMessage() == null ? "" : fault.getMessage();
    return message.strip().lines().findFirst().orElse(fault.toString());
  }
}
