package org.gpusweep.engine.scenario;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.Job;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.SideStream;

/** Copies of the workload's pods and whole gangs, each as likely as any other, at random times. */
final class PoissonArrivals implements TimedArrivals {
  static final Key<Integer> LENGTH =
      Key.optional(
              "stream.pods",
              Type.whole(1, (int) Inflation.MAX_PODS),
              "How many pods the Poisson stream has. Without it, enough to settle.")
          .needsAnyOf(ScenarioKeys.INFLATION);
  static final Key<Double> WARM_UP =
      Key.of(
              "stream.warm_up",
              Type.number(0, 0.99),
              0.2,
              "The share of the stream's pods that statistics leave out.")
          .needsAnyOf(ScenarioKeys.INFLATION);

  /** The share of its steady load that a run must have reached by the end of the warm-up. */
  private static final double SETTLED = 0.95;

  // The bounds of a length that is derived. Durations that need more get the least, and a warning.
  private static final int LEAST_PODS = 100_000;
  private static final int MOST_PODS = 2_000_000;

  // The queue counts as growing if it gains this many pods, and this share of arrivals.
  private static final int GROWTH_PODS = 100;
  private static final double GROWTH_SHARE = 0.002;

  private final Roster roster;
  private final Durations durations;
  private final Random random;
  private final List<Pod> pods;

  /** The origins of each gang's members, and then of each other pod. */
  private final int[][] units;

  private final double meanGapMs;
  private final int length;
  private final int warmUpPods;
  private double timeMs;
  private int unitsDrawn;
  private int taken;
  private int[] unit = {};
  private Job job = new Job(null);
  private boolean counted;
  private int takenOfUnit;
  private long podsCounted;
  private long waitingAfterWarmUp;

  /** A stream that keeps the cluster at its load if no pod has to wait or start up. */
  PoissonArrivals(Settings settings, Scenario scenario, Run run) {
    pods = scenario.arrivals().stream().sorted(Pod.BY_NAME).map(Pod::unpinned).toList();
    roster = new Roster(pods, List.of());
    durations = new Durations(settings);
    random = SideStream.of(settings.get(ScenarioKeys.SEED), "arrivals");
    units =
        Stream.concat(
                roster.gangs().stream()
                    .map(gang -> gang.members().stream().mapToInt(Integer::intValue).toArray()),
                IntStream.range(0, pods.size())
                    .filter(origin -> roster.gangOf(origin) == null)
                    .mapToObj(origin -> new int[] {origin}))
            .toArray(int[][]::new);
    double offeredMilli = offeredMilli(settings, pods, scenario.fixedMilli());
    meanGapMs = durations.work(pods, Double.MAX_VALUE) / units.length / offeredMilli;
    double warmUp = settings.get(WARM_UP);
    double podsToSettle = settlingMs() / meanGapMs * pods.size() / units.length;
    double settled = Math.ceil(podsToSettle / warmUp / LEAST_PODS) * LEAST_PODS;
    length =
        Objects.requireNonNullElse(
            settings.find(LENGTH), settled <= MOST_PODS ? (int) settled : LEAST_PODS);
    warmUpPods = (int) (warmUp * length);
    if (warmUp * length < podsToSettle) {
      run.warn(unsettled(warmUp, podsToSettle));
    }
    drawUnit();
  }

  /**
   * The GPU milli that a stream of these pods is to offer. Refuses pods that cannot make one.
   *
   * @param fixedMilli the GPU demand of the pods that stay
   */
  static double offeredMilli(Settings settings, List<Pod> pods, long fixedMilli) {
    long capacityMilli = settings.cluster().capacityMilli();
    double load = settings.get(ScenarioKeys.INFLATION);
    if (capacityMilli == 0) {
      throw new InputException("inflation: the cluster has no GPUs");
    }
    for (Pod pod : settings.find(Durations.DEFAULT) == null ? pods : List.<Pod>of()) {
      if (Durations.given(pod) == Arrival.ENDLESS) {
        throw new InputException(
            "inflation: pod "
                + pod.name()
                + " has no duration, which a queued stream needs; give it a duration or a"
                + " deletion time, or set default_duration");
      }
    }
    if (new Durations(settings).work(pods, Double.MAX_VALUE) == 0) {
      throw new InputException(
          "inflation: no pod of the workload asks for a GPU for any length of time"
              + (fixedMilli == 0 ? "" : "; repack: true makes resident pods part of it"));
    }
    double offeredMilli = load * capacityMilli - (double) fixedMilli;
    if (offeredMilli <= 0) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "inflation: resident pods alone hold %.3f of GPU capacity, which leaves no load to"
                  + " offer at %s",
              (double) fixedMilli / capacityMilli,
              load));
    }
    return offeredMilli;
  }

  @Override
  public long nextMs() {
    return takenOfUnit < unit.length ? (long) timeMs : Clock.NEVER;
  }

  @Override
  public void deliverNext(Run run) {
    int origin = unit[takenOfUnit++];
    long durationMs = durations.of(roster.givenMs(origin), run.draws().duration(taken));
    Arrival arrival =
        new Arrival(
            pods.get(origin), origin, taken++, unitsDrawn - 1, (long) timeMs, durationMs, counted);
    long waiting = run.census().waiting();
    if (counted && podsCounted++ == 0) {
      waitingAfterWarmUp = waiting;
    }
    run.arrive(arrival, job);
    if (takenOfUnit < unit.length) {
      return;
    }
    if (taken < length) {
      timeMs -= meanGapMs * StrictMath.log(1 - random.nextDouble());
      if (timeMs > Clock.END_MS) {
        throw Clock.overflow();
      }
      drawUnit();
    } else if (waiting - waitingAfterWarmUp > Math.max(GROWTH_PODS, GROWTH_SHARE * podsCounted)) {
      run.warn(
          ("the queue grew from " + waitingAfterWarmUp + " to " + waiting)
              + " pods after the warm-up: if it keeps growing, the waits depend on stream.pods");
    }
  }

  @Override
  public boolean isMeasured() {
    return podsCounted > 0 && nextMs() != Clock.NEVER;
  }

  @Override
  public Roster roster() {
    return roster;
  }

  @Override
  public double expectedSpanMs() {
    return meanGapMs * length * units.length / pods.size();
  }

  @Override
  public long originMs() {
    return PodTimes.UNKNOWN;
  }

  private String unsettled(double warmUp, double podsToSettle) {
    double reached =
        durations.work(pods, expectedSpanMs() * warmUp) / durations.work(pods, Double.MAX_VALUE);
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
    unit = units[random.nextInt(units.length)];
    job = new Job(roster.gangOf(unit[0]));
    counted = taken >= warmUpPods;
    takenOfUnit = 0;
    unitsDrawn++;
  }
}
