package org.gpusweep.engine.queue;

import java.util.List;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;

/** How long pods run once they are ready. */
final class Durations {
  /** The duration of a pod that runs to the end. */
  static final long ENDLESS = -1;

  private final QueueSettings.Load load;

  Durations(QueueSettings.Load load) {
    this.load = load;
  }

  /** What the pod's own times say, or {@link #ENDLESS}. */
  static long given(Pod pod) {
    PodTimes times = pod.times();
    boolean deleted = times.deletionMs() != PodTimes.UNKNOWN;
    if (deleted && times.deletionMs() < times.creationMs()) {
      throw new InputException("pod " + pod.name() + ": it is deleted before it is created");
    }
    if (times.durationMs() != PodTimes.UNKNOWN) {
      if (times.durationMs() < 0) {
        throw new InputException("pod " + pod.name() + ": its duration is negative");
      }
      return times.durationMs();
    }
    long from = times.scheduledMs() != PodTimes.UNKNOWN ? times.scheduledMs() : times.creationMs();
    if (!deleted || from == PodTimes.UNKNOWN) {
      return ENDLESS;
    }
    if (times.deletionMs() < from) {
      throw new InputException("pod " + pod.name() + ": it is deleted before it is scheduled");
    }
    return times.deletionMs() - from;
  }

  /** One arrival's duration, from its {@link #given} one and the bits drawn for it. */
  long of(long givenMs, long bits) {
    Time fallback = load.defaultDuration();
    long ms = givenMs == ENDLESS && fallback != null ? fallback.draw(bits) : givenMs;
    return Math.min(ms, load.maxDurationMs());
  }

  /** The sum over the pods of GPU milli times mean duration in ms, each cut to that length. */
  double work(List<Pod> pods, double cutMs) {
    double cap = Math.min(cutMs, (double) load.maxDurationMs());
    Time fallback = load.defaultDuration();
    double fallbackMs = fallback == null ? 0 : fallback.meanUpTo(cap);
    double work = 0;
    for (Pod pod : pods) {
      long given = given(pod);
      work +=
          pod.shape().demandMilli()
              * (given == ENDLESS ? fallbackMs : Math.min((double) given, cap));
    }
    return work;
  }
}
