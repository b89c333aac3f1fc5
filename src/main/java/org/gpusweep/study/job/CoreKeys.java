package org.gpusweep.study.job;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Order;
import org.gpusweep.engine.core.Population;
import org.gpusweep.engine.simulation.Keep;
import org.gpusweep.engine.simulation.ReplayMode;
import org.gpusweep.engine.simulation.Settings;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/** The settings of every run. */
final class CoreKeys {
  private static final TypicalPodSettings TYPICAL = TypicalPodSettings.DEFAULT;

  static final Key<Input<InputFile.ClusterContents>> CLUSTER =
      Key.optional(
          "cluster",
          Type.input((file, cluster) -> file.asCluster()),
          "Nodes, and the pods already on them: a trace, manifests or a chart.");
  static final Key<Input<Workload>> WORKLOAD =
      Key.optional(
          "workload", Type.workload(), "Pods to place. Without it, the cluster's unbound pods.");
  static final Key<NamedPolicy> POLICY =
      Key.of(
          "policy",
          new PolicyType(),
          NamedPolicy.DEFAULT,
          "A policy's name, a custom policy, or a KubeSchedulerConfiguration file.");
  static final Key<Double> INFLATION =
      Key.optional(
          "inflation",
          Type.number(Double.MIN_VALUE, Double.MAX_VALUE),
          "GPU demand as a multiple of GPU capacity.");
  static final Key<Long> SEED =
      Key.of(
          "seed",
          new Seeds.SeedType(),
          Seeds.DEFAULT.get(0),
          "A number, or an inclusive range such as 42..51.");
  static final Key<Order> ORDER =
      Key.derived(
          "order",
          Type.word(Order.class),
          values -> values.find(INFLATION) == null ? Order.GIVEN : Order.SHUFFLED,
          "shuffled with inflation, else given",
          "The order of arrivals: given or shuffled.");
  static final Key<ReplayMode> REPLAY =
      Key.of(
          "replay",
          Type.word(ReplayMode.class),
          ReplayMode.FILL,
          "fill: pods stay. events: they leave at their deletion times. queued: they also wait.");
  static final Key<Double> THRESHOLD =
      Key.of(
          "typical_pods.threshold",
          Type.number(Double.MIN_VALUE, 100),
          TYPICAL.threshold(),
          "The percentage of the workload's weight that typical pods cover.");
  static final Key<Integer> STEP =
      Key.of(
          "typical_pods.step",
          Type.whole(1, 1_000_000),
          TYPICAL.step(),
          "How many groups of pods are taken at a time.");
  static final Key<Boolean> CPU_PODS =
      Key.of(
          "typical_pods.cpu_pods",
          Type.flag(),
          TYPICAL.cpuPods(),
          "Whether pods without a GPU count.");
  static final Key<Double> GPU_WEIGHT =
      Key.of(
          "typical_pods.gpu_weight",
          Type.number(0, 1_000_000),
          TYPICAL.gpuWeight(),
          "The extra weight of a whole pod, for each of its GPUs.");
  static final Key<Boolean> REPACK =
      Key.of("repack", Type.flag(), false, "Place the pods already on the cluster again.")
          .needs("pods that are already on the cluster", CoreKeys::hasPinnedPods);
  static final Key<List<Keep>> KEEP =
      Key.of(
          "keep",
          Type.listOf(Type.word(Keep.class)),
          List.of(),
          "Large tables to write as well: placements, nodes, stages.");

  static final List<Key<?>> KEYS =
      List.of(
          CLUSTER,
          WORKLOAD,
          POLICY,
          INFLATION,
          SEED,
          ORDER,
          REPLAY,
          THRESHOLD,
          STEP,
          CPU_PODS,
          GPU_WEIGHT,
          REPACK,
          KEEP);

  private CoreKeys() {}

  static boolean isQueued(Values values) {
    return values.get(REPLAY) == ReplayMode.QUEUED;
  }

  private static boolean hasPinnedPods(Values values) {
    Settings settings = bind(values).build();
    return !settings.cluster().residents().isEmpty()
        || settings.workload().pods().stream().anyMatch(pod -> !pod.pin().node().isEmpty())
        || Population.isSnapshot(settings.workload().pods());
  }

  /** A run's warnings are those of its inputs, so a policy file's join the cluster's. */
  private static Cluster withWarnings(Cluster cluster, NamedPolicy.@Nullable Origin policyFile) {
    if (policyFile == null || policyFile.warnings().isEmpty()) {
      return cluster;
    }
    List<String> warnings = new ArrayList<>(cluster.warnings());
    warnings.addAll(policyFile.warnings());
    return new Cluster(cluster.nodes(), cluster.residents(), cluster.objects(), warnings);
  }

  static Settings.Builder bind(Values values) {
    InputFile.ClusterContents cluster = values.contents(values.get(CLUSTER));
    Input<Workload> workload = values.find(WORKLOAD);
    return Settings.builder(
            withWarnings(cluster.cluster(), values.get(POLICY).origin()),
            workload == null
                ? cluster.unbound()
                : values.contents(workload).withNodePodsOf(cluster.unbound()))
        .policy(values.get(POLICY).policy())
        .inflation(values.find(INFLATION))
        .seed(values.get(SEED))
        .order(values.get(ORDER))
        .replay(values.get(REPLAY))
        .typicalPods(
            new TypicalPodSettings(
                values.get(THRESHOLD),
                values.get(STEP),
                values.get(CPU_PODS),
                values.get(GPU_WEIGHT)))
        .repack(values.get(REPACK));
  }
}
