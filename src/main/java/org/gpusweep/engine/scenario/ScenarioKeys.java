package org.gpusweep.engine.scenario;

import java.util.List;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.fragmentation.TypicalPodSettings;

/** The settings that decide who arrives when, and what stands for the demand to come. */
public final class ScenarioKeys {
  private static final TypicalPodSettings TYPICAL = TypicalPodSettings.DEFAULT;

  public static final Key<Double> INFLATION =
      Key.optional(
          "inflation",
          Type.number(Double.MIN_VALUE, Double.MAX_VALUE),
          "GPU demand as a multiple of GPU capacity.");
  public static final Key<Long> SEED =
      Key.of("seed", Type.seed(), 42L, "A number, or an inclusive range such as 42..51.");
  public static final Key<Order> ORDER =
      Key.derived(
          "order",
          Type.word(Order.class),
          values -> values.find(INFLATION) == null ? Order.GIVEN : Order.SHUFFLED,
          "shuffled with inflation, else given",
          "The order of arrivals: given or shuffled.");
  public static final Key<ReplayMode> REPLAY =
      Key.of(
          "replay",
          Type.word(ReplayMode.class),
          ReplayMode.FILL,
          "fill: pods stay. events: they leave at their deletion times. queued: they also wait.");
  private static final Key<Double> THRESHOLD =
      Key.of(
          "typical_pods.threshold",
          Type.number(Double.MIN_VALUE, 100),
          TYPICAL.threshold(),
          "The percentage of the workload's weight that typical pods cover.");
  private static final Key<Integer> STEP =
      Key.of(
          "typical_pods.step",
          Type.whole(1, 1_000_000),
          TYPICAL.step(),
          "How many groups of pods are taken at a time.");
  private static final Key<Boolean> CPU_PODS =
      Key.of(
          "typical_pods.cpu_pods",
          Type.flag(),
          TYPICAL.cpuPods(),
          "Whether pods without a GPU count.");
  private static final Key<Double> GPU_WEIGHT =
      Key.of(
          "typical_pods.gpu_weight",
          Type.number(0, 1_000_000),
          TYPICAL.gpuWeight(),
          "The extra weight of a whole pod, for each of its GPUs.");
  public static final Key<Boolean> REPACK =
      Key.of("repack", Type.flag(), false, "Place the pods already on the cluster again.")
          .needs(new Need("pods that are already on the cluster", ScenarioKeys::hasPinnedPods));
  public static final Key<Residents.Kept> RESIDENTS =
      Key.of(
              "residents",
              Type.word(Residents.Kept.class),
              Residents.Kept.ALL,
              "Which pods already on the cluster stay: all, or system for DaemonSet and static pods alone.")
          .needs(REPACK.need());

  public static final List<Key<?>> KEYS =
      List.of(
          INFLATION,
          Growth.KEY,
          SEED,
          ORDER,
          REPLAY,
          THRESHOLD,
          STEP,
          CPU_PODS,
          GPU_WEIGHT,
          REPACK,
          RESIDENTS);

  /** That time passes: pods wait, start up and run for their durations. */
  public static final Need CLOCK =
      new Need("replay: queued", settings -> hasClock(settings.values()));

  /** That pods come and go at their recorded times, and none waits. */
  public static final Need RECORDED_TIMES =
      new Need("replay: events", settings -> settings.get(REPLAY) == ReplayMode.EVENTS);

  private ScenarioKeys() {}

  public static boolean hasClock(Values values) {
    return values.get(REPLAY) == ReplayMode.QUEUED;
  }

  public static TypicalPodSettings typicalPods(Settings settings) {
    return new TypicalPodSettings(
        settings.get(THRESHOLD),
        settings.get(STEP),
        settings.get(CPU_PODS),
        settings.get(GPU_WEIGHT));
  }

  private static boolean hasPinnedPods(Settings settings) {
    return !settings.cluster().residents().isEmpty()
        || settings.workload().pods().stream().anyMatch(pod -> !pod.pin().node().isEmpty())
        || Population.isSnapshot(settings.workload().pods());
  }
}
