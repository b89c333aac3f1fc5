package org.gpusweep.engine.queue;

import java.util.List;
import java.util.Locale;
import org.gpusweep.engine.core.Inflation;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.core.Replay;
import org.gpusweep.engine.core.Scenario;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Replays a scenario with a clock. */
public final class QueuedReplay {
  /** A stream's queue counts as growing if it gains this many pods, and this share of arrivals. */
  private static final int GROWTH_PODS = 100;

  private static final double GROWTH_SHARE = 0.002;

  private final Replay replay;
  private final Arrivals arrivals;
  private final boolean stream;
  private final Clock clock = new Clock();
  private final Meters meters;
  private final Lifecycle lifecycle;
  private long podsArrived;
  private long arrivedMilli;
  private long podsCounted;
  private long waitingAfterWarmUp;

  private QueuedReplay(
      QueueSettings settings,
      Scenario scenario,
      Replay replay,
      @Nullable Double load,
      long seed,
      boolean keepStages) {
    this.replay = replay;
    stream = load != null;
    LiveCluster cluster = replay.cluster();
    Unplaced unplaced = new Unplaced(replay);
    arrivedMilli = cluster.allocatedMilli() + Inflation.demandOf(scenario.daemons());
    podsArrived = scenario.daemons().size();
    for (Pod daemon : scenario.daemons()) {
      if (replay.arrive(daemon) == null) {
        unplaced.daemon(daemon);
      }
    }
    unplaced.clockStarts();
    List<Pod> pods = scenario.arrivals();
    if (stream) {
      pods = pods.stream().sorted(Pod.BY_NAME).map(Pod::unpinned).toList();
    }
    Catalog catalog = new Catalog(pods, stream, settings.startup(), cluster);
    Draws draws = new Draws(seed);
    if (load == null) {
      arrivals = new TraceArrivals(catalog, new Durations(settings.load()), draws);
    } else {
      double offered =
          checkStream(settings, pods, scenario.fixedMilli(), scenario.baseCapacityMilli(), load);
      PoissonArrivals poisson = new PoissonArrivals(settings.load(), catalog, offered, seed);
      String warning = poisson.warningIfUnsettled();
      if (!warning.isEmpty()) {
        replay.warn(warning);
      }
      arrivals = poisson;
    }
    warnOfIdleStages(settings.startup(), catalog.templates());
    meters =
        new Meters(
            new Gauges(cluster, settings.timelineIntervalMs(), arrivals.expectedSpanMs()),
            new WaitStatistics(keepStages),
            new AgentLoad(settings.agent(), cluster),
            unplaced);
    lifecycle = new Lifecycle(settings, catalog, replay, clock, draws, meters);
  }

  /**
   * Refuses settings and pods that cannot be replayed, whatever the seed and policy.
   *
   * @param fixedMilli the GPU demand of the pods that stay
   */
  public static void check(
      QueueSettings settings,
      List<Pod> pods,
      long fixedMilli,
      long capacityMilli,
      @Nullable Double load) {
    if (settings.pool().minIdle() > settings.pool().maxPods()) {
      throw new InputException(
          "pool.min_idle: %s is above pool.max_pods, %s"
              .formatted(settings.pool().minIdle(), settings.pool().maxPods()));
    }
    pods.forEach(Durations::given);
    if (load != null) {
      checkStream(settings, pods, fixedMilli, capacityMilli, load);
    }
  }

  /** The scenario with the settings' limits on tasks and volumes per node. */
  public static Scenario prepare(QueueSettings settings, Scenario scenario) {
    return NodeLimits.apply(settings, scenario);
  }

  /**
   * Runs on a cluster whose residents are seated. The scenario is not inflated.
   *
   * @param load the offered load as a share of capacity, or null to use creation times
   * @param keepStages whether to keep each pod's stage times
   */
  public static QueuedResult run(
      QueueSettings settings,
      Scenario scenario,
      Replay replay,
      @Nullable Double load,
      long seed,
      boolean keepStages) {
    QueuedReplay run = new QueuedReplay(settings, scenario, replay, load, seed, keepStages);
    run.play();
    long intervalMs = run.meters.gauges().intervalMs();
    if (settings.timelineIntervalMs() > 0 && intervalMs != settings.timelineIntervalMs()) {
      replay.warn(
          "timeline_interval: widened to %s, as a timeline has at most %s rows"
              .formatted(Time.format(intervalMs), Gauges.MAX_ROWS));
    }
    return run.result();
  }

  /** Returns the GPU milli that the stream is to offer. */
  private static double checkStream(
      QueueSettings settings, List<Pod> pods, long fixedMilli, long capacityMilli, double load) {
    if (capacityMilli == 0) {
      throw new InputException("inflation: the cluster has no GPUs");
    }
    for (Pod pod : settings.load().defaultDuration() == null ? pods : List.<Pod>of()) {
      if (Durations.given(pod) == Durations.ENDLESS) {
        throw new InputException(
            "inflation: pod "
                + pod.name()
                + " has no duration, which a queued stream needs; give it a duration or a"
                + " deletion time, or set default_duration");
      }
    }
    if (new Durations(settings.load()).work(pods, Double.MAX_VALUE) == 0) {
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

  /** The queue is served once everything that happens in a millisecond has happened. */
  private void play() {
    lifecycle.open();
    while (arrivals.nextMs() != Clock.NEVER
        || (lifecycle.hasOpenJobs() && clock.nextMs() != Clock.NEVER)) {
      long timeMs = Math.min(arrivals.nextMs(), clock.nextMs());
      if (timeMs > clock.nowMs()) {
        boolean measuring = !stream || (podsCounted > 0 && arrivals.nextMs() != Clock.NEVER);
        meters.gauges().advanceTo(timeMs, measuring);
        if (measuring) {
          meters.agent().measure(timeMs - clock.nowMs());
        }
      }
      clock.advanceTo(timeMs);
      while (arrivals.nextMs() == timeMs) {
        arrive(arrivals.take());
      }
      lifecycle.schedule();
    }
    if (!stream) {
      meters.agent().measure(0);
    }
    lifecycle.close();
    meters.unplaced().warn();
  }

  private void arrive(Job job) {
    podsArrived++;
    arrivedMilli += job.template().shape().demandMilli();
    if (job.counted() && podsCounted++ == 0) {
      waitingAfterWarmUp = meters.gauges().podsWaiting();
    }
    if (stream && arrivals.nextMs() == Clock.NEVER) {
      warnOfGrowth();
    }
    lifecycle.arrive(job);
  }

  private void warnOfGrowth() {
    long waiting = meters.gauges().podsWaiting();
    if (waiting - waitingAfterWarmUp > Math.max(GROWTH_PODS, GROWTH_SHARE * podsCounted)) {
      replay.warn(
          "the queue grew from "
              + waitingAfterWarmUp
              + " to "
              + waiting
              + " pods after the warm-up: if it keeps growing, the waits depend on stream.pods");
    }
  }

  private void warnOfIdleStages(StartupSettings startup, List<Template> templates) {
    for (Stage stage : List.of(Stage.PROVISION, Stage.ATTACH)) {
      if (startup.isOn(stage) && templates.stream().allMatch(pod -> pod.needs().volumes() == 0)) {
        replay.warn("the " + stage.word() + " stage has a time, but no pod has a volume claim");
      }
    }
  }

  private QueuedResult result() {
    WaitStatistics waits = meters.waits();
    return new QueuedResult(
        Outcome.of(
            replay.cluster(), podsArrived, meters.unplaced().pods(), arrivedMilli, List.of()),
        waits.overall(),
        waits.bySize(),
        waits.stageMeanS(),
        clock.nowMs() / 1000.0,
        meters.gauges().means(),
        meters.gauges().timeline(),
        waits.stages(),
        meters.agent().figures());
  }
}
