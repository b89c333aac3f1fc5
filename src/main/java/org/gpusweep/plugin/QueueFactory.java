package org.gpusweep.plugin;

/** Builds the order in which waiting jobs are served. A job names it as its {@code queue}. */
public interface QueueFactory extends Extension {
  /** What a rank entitles a job to. Under each, a higher priority goes before any rank. */
  enum Mode {
    /** Jobs start in order, and one that does not fit blocks those behind it. */
    BLOCKING,
    /** Jobs start in order, and one that does not fit is passed over. */
    PASSING,
    /**
     * Running jobs are ranked too. Going down the order, each job gets its GPUs for as long as the
     * cluster has any left, and running jobs that get none are suspended.
     */
    PREEMPTIVE
  }

  default Mode mode() {
    return Mode.BLOCKING;
  }

  /** Whether it reads {@link QueuedJob#remainingMs}, which no real scheduler knows. */
  default boolean knowsDurations() {
    return false;
  }

  /**
   * Whether a job's rank stays the same while it waits. A blocking queue then asks once for each
   * job, and not after every event, which is much faster when the queue is long.
   */
  default boolean isFixed() {
    return false;
  }

  /** The time between two decisions, from the start of the run; 0 decides after every event. */
  default long roundMs(Options options) {
    return 0;
  }

  /** The order for one run, on one thread. */
  QueueOrder create(Options options);
}
