package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.PodTimes;

/** The workload's own pods at their creation times. A pod without one arrives at the start. */
final class TraceArrivals implements Arrivals {
  private final Catalog catalog;
  private final Durations durations;
  private final Draws draws;
  private final List<Template> byTime;
  private final Map<String, Group> gangs = new HashMap<>();
  private final long originMs;
  private int taken;

  TraceArrivals(Catalog catalog, Durations durations, Draws draws) {
    this.catalog = catalog;
    this.durations = durations;
    this.draws = draws;
    byTime = new ArrayList<>(catalog.templates());
    originMs =
        byTime.stream()
            .mapToLong(template -> template.pod().times().creationMs())
            .filter(created -> created != PodTimes.UNKNOWN)
            .min()
            .orElse(0);
    byTime.sort(Comparator.comparingLong(this::arrivalMs));
  }

  @Override
  public long nextMs() {
    return taken < byTime.size() ? arrivalMs(byTime.get(taken)) : Clock.NEVER;
  }

  @Override
  public Job take() {
    int index = taken++;
    Template template = byTime.get(index);
    Group.Plan plan = catalog.gangOf(template);
    Group gang =
        plan == null ? null : gangs.computeIfAbsent(template.gangName(), name -> new Group(plan));
    long durationMs = durations.of(template.givenMs(), draws.duration(index));
    return new Job(template, index, -1, arrivalMs(template), durationMs, true, gang);
  }

  @Override
  public double expectedSpanMs() {
    double spanMs = 0;
    for (Template template : byTime) {
      // Fixed bits, so that every seed has the same timeline interval.
      double durationMs = Math.max(0, durations.of(template.givenMs(), Long.MIN_VALUE));
      spanMs = Math.max(spanMs, arrivalMs(template) + durationMs);
    }
    return spanMs;
  }

  private long arrivalMs(Template template) {
    long created = template.pod().times().creationMs();
    long sinceOrigin = created == PodTimes.UNKNOWN ? 0 : created - originMs;
    if (sinceOrigin < 0 || sinceOrigin > Clock.END_MS) {
      throw Clock.overflow();
    }
    return sinceOrigin;
  }
}
