package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import org.gpusweep.model.Pod;
import org.gpusweep.model.SideStream;
import org.jspecify.annotations.Nullable;

/** Copies of the workload's pods and whole gangs, each as likely as any other, at random times. */
final class PoissonArrivals implements Arrivals {
  /** The share of its steady load that a run must have reached by the end of the warm-up. */
  private static final double SETTLED = 0.95;

  // The bounds of a length that is derived. Durations that need more get the least, and a warning.
  private static final int LEAST_PODS = 100_000;
  private static final int MOST_PODS = 2_000_000;

  private final QueueSettings.Load load;
  private final Catalog catalog;
  private final Durations durations;
  private final Draws draws;
  private final Random random;
  private final List<Pod> pods;
  private final List<List<Template>> units = new ArrayList<>();

  /** The units before this one are gangs. */
  private final int gangCount;

  private final double meanGapMs;
  private final double podsToSettle;
  private final int length;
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
      if (plan != null && gangs.add(template.gangName())) {
        units.add(plan.members());
      }
    }
    gangCount = units.size();
    for (Template template : catalog.templates()) {
      if (template.gangName().isEmpty()) {
        units.add(List.of(template));
      }
    }
    meanGapMs = durations.work(pods, Double.MAX_VALUE) / units.size() / offeredMilli;
    podsToSettle = settlingMs() / meanGapMs * pods.size() / units.size();
    double settled = Math.ceil(podsToSettle / load.warmUp() / LEAST_PODS) * LEAST_PODS;
    int derived = settled <= MOST_PODS ? (int) settled : LEAST_PODS;
    length = load.streamPods() > 0 ? load.streamPods() : derived;
    warmUpPods = (int) (load.warmUp() * length);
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
    if (takenOfUnit == unit.size() && taken < length) {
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
    return meanGapMs * length * units.size() / pods.size();
  }

  /** Empty if the warm-up is long enough for the cluster to fill up. */
  String warningIfUnsettled() {
    if (load.warmUp() * length >= podsToSettle) {
      return "";
    }
    double warmUpMs = expectedSpanMs() * load.warmUp();
    double reached = durations.work(pods, warmUpMs) / durations.work(pods, Double.MAX_VALUE);
    return String.format(
        Locale.ROOT,
        "the run cannot settle: durations are so long that only %.0f%% of the offered load has"
            + " built up when the warm-up ends, so waits come out too short; set a lower"
            + " max_duration, or a warm-up of about %,.0f pods (stream.pods times stream.warm_up)",
        Math.floor(100 * reached),
        Math.ceil(podsToSettle));
  }

  /** The time after which an empty cluster has built up enough of its load, to within 1%. */
  private double settlingMs() {
    double enough = SETTLED * durations.work(pods, Double.MAX_VALUE);
    double tooShort = 0.5;
    double longEnough = Clock.END_MS;
    while (longEnough > 1.01 * tooShort) {
      double middle = Math.sqrt(tooShort * longEnough);
      if (durations.work(pods, middle) >= enough) {
        longEnough = middle;
      } else {
        tooShort = middle;
      }
    }
    return longEnough;
  }

  private void drawUnit() {
    int drawn = random.nextInt(units.size());
    unit = units.get(drawn);
    Group.Plan plan = drawn < gangCount ? catalog.gangOf(unit.get(0)) : null;
    gang = plan == null ? null : new Group(plan);
    counted = taken >= warmUpPods;
    takenOfUnit = 0;
    unitsDrawn++;
  }
}
