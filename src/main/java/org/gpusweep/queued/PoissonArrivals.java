package org.gpusweep.queued;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import org.gpusweep.model.Pod;
import org.gpusweep.replay.SideStream;
import org.jspecify.annotations.Nullable;

/** Copies of the workload's pods and whole gangs, each as likely as any other, at random times. */
final class PoissonArrivals implements Arrivals {
  /** The share of its steady load that a run must have reached by the end of the warm-up. */
  private static final double SETTLED = 0.95;

  private final QueueSettings.Load load;
  private final Catalog catalog;
  private final Durations durations;
  private final Draws draws;
  private final Random random;
  private final List<Pod> pods;
  private final List<List<Template>> units = new ArrayList<>();
  private final double meanGapMs;
  private final int warmUpPods;

  private double timeMs;
  private int unitsDrawn;
  private int taken;
  private List<Template> unit = List.of();
  private @Nullable Group gang;
  private boolean counted;
  private int takenOfUnit;

  /** A stream that keeps that much GPU milli busy if no pod has to wait or start up. */
  PoissonArrivals(QueueSettings.Load load, Catalog catalog, double offeredMilli, long seed) {
    this.load = load;
    this.catalog = catalog;
    durations = new Durations(load);
    draws = new Draws(seed);
    random = SideStream.of(seed, "arrivals");
    pods = catalog.templates().stream().map(Template::pod).toList();
    Set<String> gangs = new HashSet<>();
    for (Template template : catalog.templates()) {
      Group.Plan plan = catalog.gangOf(template);
      if (plan == null) {
        units.add(List.of(template));
      } else if (gangs.add(template.gangName())) {
        units.add(plan.members());
      }
    }
    meanGapMs = durations.work(pods, Double.MAX_VALUE) / units.size() / offeredMilli;
    warmUpPods = (int) (load.warmUp() * load.streamPods());
    drawUnit();
  }

  @Override
  public long nextMs() {
    return takenOfUnit < unit.size() ? (long) timeMs : Clock.NEVER;
  }

  @Override
  public Job take() {
    Template template = unit.get(takenOfUnit++);
    long durationMs = durations.of(template.givenMs(), draws.duration(taken));
    Job job = new Job(template, taken++, unitsDrawn - 1, (long) timeMs, durationMs, counted, gang);
    if (takenOfUnit == unit.size() && taken < load.streamPods()) {
      timeMs -= meanGapMs * StrictMath.log(1 - random.nextDouble());
      if (timeMs > Clock.END_MS) {
        throw Clock.overflow();
      }
      drawUnit();
    }
    return job;
  }

  @Override
  public double expectedSpanMs() {
    return meanGapMs * load.streamPods() * units.size() / pods.size();
  }

  /** Empty if the warm-up is long enough for the cluster to fill up. */
  String warningIfUnsettled() {
    double steady = durations.work(pods, Double.MAX_VALUE);
    double warmUpMs = expectedSpanMs() * load.warmUp();
    double reached = durations.work(pods, warmUpMs) / steady;
    if (reached >= SETTLED) {
      return "";
    }
    double neededMs = Math.max(1, warmUpMs);
    while (durations.work(pods, neededMs) < SETTLED * steady) {
      neededMs *= 1.2;
    }
    return String.format(
        Locale.ROOT,
        "the run cannot settle: durations are so long that only %.0f%% of the offered load has"
            + " built up when the warm-up ends, so waits come out too short; set a lower"
            + " max_duration, or a warm-up of about %,.0f pods (stream.pods times stream.warm_up)",
        Math.floor(100 * reached),
        Math.ceil(neededMs / expectedSpanMs() * load.streamPods()));
  }

  private void drawUnit() {
    unit = units.get(random.nextInt(units.size()));
    Group.Plan plan = catalog.gangOf(unit.get(0));
    gang = plan == null ? null : new Group(plan);
    counted = taken >= warmUpPods;
    takenOfUnit = 0;
    unitsDrawn++;
  }
}
