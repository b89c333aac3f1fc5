package org.gpusweep.plugin;

import java.util.OptionalLong;

/**
 * A gang, or a pod by itself, as a scheduler sees it now. It is valid only during the call that is
 * given it. Times are milliseconds, and moments count from the start of the run.
 */
public interface QueuedJob {
  long nowMs();

  /** When its first pod arrived. */
  long arrivalMs();

  /** How many of its pods wait or run. */
  int pods();

  /** The GPU demand of those pods. One GPU is 1000. */
  long gpuMilli();

  /** A trace's tenant, or a manifest's namespace; empty if it has none. */
  String tenant();

  /** The longest that its owner said it would run, if the input says. */
  OptionalLong limitMs();

  /** The time for which it has run so far, over all its starts. */
  long serviceMs();

  /** Whether it holds its nodes. Only a preemptive queue is asked about such jobs. */
  boolean isRunning();

  /**
   * The true time that it still needs, restart included; {@link Long#MAX_VALUE} if it never ends.
   *
   * @throws IllegalStateException unless the factory declares {@link QueueFactory#knowsDurations}
   */
  long remainingMs();
}
