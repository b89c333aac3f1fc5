package org.gpusweep.engine.scenario;

import java.util.Comparator;
import java.util.Objects;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.Job;
import org.gpusweep.engine.core.Run;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** The workload's own pods at their creation times. A pod without one arrives at the start. */
final class TraceArrivals implements TimedArrivals {
  private final Roster roster;
  private final Durations durations;
  private final int[] byTime;
  private final @Nullable Job[] gangs;
  private final long originMs;
  private int taken;

  TraceArrivals(Roster roster, Durations durations) {
    this.roster = roster;
    this.durations = durations;
    originMs =
        roster.pods().stream()
            .mapToLong(pod -> pod.times().creationMs())
            .filter(created -> created != PodTimes.UNKNOWN)
            .min()
            .orElse(PodTimes.UNKNOWN);
    byTime =
        IntStream.range(0, roster.pods().size())
            .boxed()
            .sorted(Comparator.comparingLong(this::arrivalMs))
            .mapToInt(Integer::intValue)
            .toArray();
    gangs = new Job[roster.gangs().size()];
  }

  @Override
  public long nextMs() {
    return taken < byTime.length ? arrivalMs(byTime[taken]) : Clock.NEVER;
  }

  @Override
  public void deliverNext(Run run) {
    int index = taken++;
    int origin = byTime[index];
    long durationMs = durations.of(roster.givenMs(origin), run.draws().duration(index));
    Pod pod = roster.pods().get(origin);
    run.arrive(
        new Arrival(pod, origin, index, -1, arrivalMs(origin), durationMs, true),
        jobOf(roster.gangOf(origin)));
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
    return originMs;
  }

  private Job jobOf(@Nullable GangPlan gang) {
    if (gang == null) {
      return new Job(null);
    }
    gangs[gang.index()] = Objects.requireNonNullElseGet(gangs[gang.index()], () -> new Job(gang));
    return gangs[gang.index()];
  }

  private long arrivalMs(int origin) {
    long created = roster.pods().get(origin).times().creationMs();
    long sinceOrigin = created == PodTimes.UNKNOWN ? 0 : created - originMs;
    if (sinceOrigin < 0 || sinceOrigin > Clock.END_MS) {
      throw Clock.overflow();
    }
    return sinceOrigin;
  }
}
