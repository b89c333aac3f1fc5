package org.gpusweep.engine.scenario;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.Job;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** The workload's own pods at their creation times. A pod without one arrives at the start. */
final class TraceArrivals implements TimedArrivals {
  private final Roster roster;
  private final Durations durations;
  private final double rate;
  private final Stretch stretch;
  private final long traceStartMs;

  /** By origin, from the start of the trace. */
  private final long[] recordedMs;

  /** The origins of the pods that are replayed. */
  private final int[] byTime;

  /** From the start of the trace to that of the run. */
  private final long skippedMs;

  private final @Nullable Job[] gangs;

  /** When each gang's first member came. */
  private final long[] jobMs;

  private int taken;

  /** The start and the end of a window, on the run's clock, until they have passed. */
  private final Deque<Long> bounds = new ArrayDeque<>();

  TraceArrivals(Settings settings, Roster roster) {
    this.roster = roster;
    durations = new Durations(settings);
    rate = settings.get(Stretch.RATE) * (1 + settings.get(Growth.KEY));
    traceStartMs = startMs(roster.pods());
    recordedMs = roster.pods().stream().mapToLong(this::sinceStartMs).toArray();
    long spanMs = spanMs(roster.pods());
    stretch = Stretch.of(settings, spanMs);
    gangs = new Job[roster.gangs().size()];
    jobMs = new long[gangs.length];
    roster
        .gangs()
        .forEach(
            gang ->
                jobMs[gang.index()] =
                    gang.members().stream().mapToLong(this::recordedMs).min().orElse(0));
    byTime =
        IntStream.range(0, roster.pods().size())
            .filter(origin -> isWithin(origin, stretch.fromMs(), stretch.untilMs()))
            .boxed()
            .sorted((one, other) -> Long.compare(recordedMs[one], recordedMs[other]))
            .mapToInt(Integer::intValue)
            .toArray();
    skippedMs =
        Math.min(stretch.countedFromMs(), byTime.length > 0 ? recordedMs(byTime[0]) : Clock.NEVER);
    if (windowStartMs().isPresent()) {
      bounds.addAll(
          List.of(
              onClock(stretch.countedFromMs()),
              onClock(Math.min(spanMs, stretch.countedUntilMs()))));
    }
  }

  /** From the first arrival to the last. */
  static long spanMs(List<Pod> pods) {
    long lastMs =
        pods.stream().mapToLong(pod -> pod.times().creationMs()).max().orElse(PodTimes.UNKNOWN);
    return lastMs == PodTimes.UNKNOWN ? 0 : lastMs - startMs(pods);
  }

  @Override
  public long nextMs() {
    return Math.min(nextArrivalMs(), bounds.isEmpty() ? Clock.NEVER : bounds.element());
  }

  @Override
  public void deliverNext(Run run) {
    if (nextMs() < nextArrivalMs()) {
      bounds.remove();
      return;
    }
    int index = taken++;
    int origin = byTime[index];
    long durationMs = durations.of(roster.givenMs(origin), run.draws().duration(index));
    Pod pod = roster.pods().get(origin);
    boolean counted = isWithin(origin, stretch.countedFromMs(), stretch.countedUntilMs());
    run.arrive(
        new Arrival(pod, origin, index, -1, arrivalMs(origin), durationMs, counted),
        jobOf(roster.gangOf(origin)));
  }

  @Override
  public boolean isMeasured() {
    return stretch.untilMs() == Clock.NEVER || bounds.size() == 1;
  }

  @Override
  public Roster roster() {
    return roster;
  }

  @Override
  public double expectedSpanMs() {
    double spanMs = 0;
    for (int origin : byTime) {
      // Fixed bits, so that every seed has the same timeline interval.
      double durationMs = Math.max(0, durations.of(roster.givenMs(origin), Long.MIN_VALUE));
      spanMs = Math.max(spanMs, arrivalMs(origin) + durationMs);
    }
    return spanMs;
  }

  @Override
  public long originMs() {
    return traceStartMs == PodTimes.UNKNOWN ? traceStartMs : traceStartMs + skippedMs;
  }

  @Override
  public boolean isAsRecorded() {
    return rate == 1;
  }

  @Override
  public OptionalLong windowStartMs() {
    return stretch.untilMs() == Clock.NEVER
        ? OptionalLong.empty()
        : OptionalLong.of(stretch.countedFromMs());
  }

  private static long startMs(List<Pod> pods) {
    return pods.stream()
        .mapToLong(pod -> pod.times().firstMs())
        .filter(first -> first != PodTimes.UNKNOWN)
        .min()
        .orElse(PodTimes.UNKNOWN);
  }

  /** A gang goes by its first member, so that it is never cut in two. */
  private boolean isWithin(int origin, long fromMs, long untilMs) {
    GangPlan gang = roster.gangOf(origin);
    long timeMs = gang == null ? recordedMs(origin) : jobMs[gang.index()];
    return timeMs >= fromMs && timeMs < untilMs;
  }

  private Job jobOf(@Nullable GangPlan gang) {
    if (gang == null) {
      return new Job(null);
    }
    gangs[gang.index()] = Objects.requireNonNullElseGet(gangs[gang.index()], () -> new Job(gang));
    return gangs[gang.index()];
  }

  private long nextArrivalMs() {
    return taken < byTime.length ? arrivalMs(byTime[taken]) : Clock.NEVER;
  }

  private long arrivalMs(int origin) {
    return onClock(recordedMs(origin));
  }

  private long onClock(long ms) {
    return rate == 1 ? ms - skippedMs : Math.round((ms - skippedMs) / rate);
  }

  private long recordedMs(int origin) {
    return recordedMs[origin];
  }

  private long sinceStartMs(Pod pod) {
    long created = pod.times().creationMs();
    long sinceStart = created == PodTimes.UNKNOWN ? 0 : created - traceStartMs;
    if (sinceStart < 0 || sinceStart > Clock.END_MS * Math.min(1, rate)) {
      throw Clock.overflow();
    }
    return sinceStart;
  }
}
