package org.gpusweep.engine.scenario;

import java.util.List;
import java.util.Objects;
import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Time;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** How long pods run once they are ready. */
public final class Durations {
  public static final Key<Long> MAX =
      Key.optional("max_duration", Type.millis(1), "Cuts longer durations to this, such as 1d.");
  public static final Key<Time> DEFAULT =
      Key.optional(
          "default_duration", Type.time(), "The duration of a pod whose input gives none.");

  private final long maxMs;
  private final @Nullable Time fallback;

  Durations(Settings settings) {
    maxMs = Objects.requireNonNullElse(settings.find(MAX), Long.MAX_VALUE);
    fallback = settings.find(DEFAULT);
  }

  /** Whether any pod of the workload has a duration. */
  public static boolean anyEnds(Settings settings) {
    return settings.find(DEFAULT) != null
        || settings.workload().pods().stream().anyMatch(pod -> given(pod) != Arrival.ENDLESS);
  }

  /** What the pod's own times say, or {@link Arrival#ENDLESS}. */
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
      return Arrival.ENDLESS;
    }
    if (times.deletionMs() < from) {
      throw new InputException("pod " + pod.name() + ": it is deleted before it is scheduled");
    }
    return times.deletionMs() - from;
  }

  /**
   * Where a trace gives starts, a pod that ends without one was as a rule cancelled in the queue.
   */
  static void warnOfUnstarted(List<Pod> pods, Run run) {
    List<Pod> unstarted =
        pods.stream()
            .filter(
                pod ->
                    pod.times().scheduledMs() == PodTimes.UNKNOWN
                        && pod.times().durationMs() == PodTimes.UNKNOWN
                        && given(pod) > 0)
            .toList();
    if (!unstarted.isEmpty()
        && pods.stream().anyMatch(pod -> pod.times().scheduledMs() != PodTimes.UNKNOWN)) {
      run.warn(
          "%s pod(s) have an end but no start, so each runs for as long as it existed; if they never ran, leave them out with where; the first is %s"
              .formatted(
                  unstarted.size(), unstarted.stream().min(Pod.BY_NAME).orElseThrow().name()));
    }
  }

  /** One arrival's duration, from its {@link #given} one and the bits drawn for it. */
  long of(long givenMs, long bits) {

    long ms = givenMs == Arrival.ENDLESS && fallback != null ? fallback.draw(bits) : givenMs;
    return Math.min(ms, maxMs);
  }

  /** The sum over the pods of GPU milli times mean duration in ms, each cut to that length. */
  double work(List<Pod> pods, double cutMs) {
    double cap = Math.min(cutMs, (double) maxMs);

    double fallbackMs = fallback == null ? 0 : fallback.meanUpTo(cap);
    double work = 0;
    for (Pod pod : pods) {
      long given = given(pod);
      work +=
          pod.shape().demandMilli()
              * (given == Arrival.ENDLESS ? fallbackMs : Math.min((double) given, cap));
    }
    return work;
  }
}
