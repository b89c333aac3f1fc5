package org.gpusweep.model;

import java.io.Serializable;

/** The times that a trace gives for a pod, each {@link #UNKNOWN} if it gives none. */
@Internal
public record PodTimes(long creationMs, long scheduledMs, long deletionMs, long durationMs)
    implements Serializable {
  public static final long UNKNOWN = Long.MIN_VALUE;
  public static final PodTimes NONE = new PodTimes(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN);
}
