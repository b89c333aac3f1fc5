package org.gpusweep.model;

import java.io.Serializable;

/**
 * The times that an input gives for a pod, each {@link #UNKNOWN} if it gives none.
 *
 * @param scheduledMs when it really started
 * @param limitMs the longest that its owner said it would run
 * @param stamped whether the creation time is only a {@code creationTimestamp}
 */
@Internal
public record PodTimes(
    long creationMs,
    long scheduledMs,
    long deletionMs,
    long durationMs,
    long limitMs,
    boolean stamped)
    implements Serializable {
  public static final long UNKNOWN = Long.MIN_VALUE;
  public static final PodTimes NONE = new PodTimes(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN);

  /** Whether a time counts from 1970. One before 1973 counts from the start of its trace. */
  public static boolean isDate(long ms) {
    return ms >= 100_000_000_000L;
  }

  /** Times without a limit. */
  public PodTimes(
      long creationMs, long scheduledMs, long deletionMs, long durationMs, boolean stamped) {
    this(creationMs, scheduledMs, deletionMs, durationMs, UNKNOWN, stamped);
  }

  /** The times of a trace that gives no limit. */
  public PodTimes(long creationMs, long scheduledMs, long deletionMs, long durationMs) {
    this(creationMs, scheduledMs, deletionMs, durationMs, false);
  }

  /** The earliest that it is known to have been there. */
  public long firstMs() {
    return creationMs == UNKNOWN ? scheduledMs : creationMs;
  }

  /** When it leaves in a replay of events: at its deletion, or else once its duration is over. */
  public long leavesMs() {
    if (deletionMs != UNKNOWN || durationMs == UNKNOWN || eventMs() == UNKNOWN) {
      return deletionMs;
    }
    return Math.max(creationMs, scheduledMs) + durationMs;
  }

  /** When it arrives in a replay of events. A stamp tells its age, and is no event of a trace. */
  public long eventMs() {
    return stamped ? UNKNOWN : creationMs;
  }
}
