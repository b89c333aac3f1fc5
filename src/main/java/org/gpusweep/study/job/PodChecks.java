package org.gpusweep.study.job;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.engine.scenario.Residents;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** Checks that a run's cluster and its pods go together. */
final class PodChecks {
  /** A pod of up to this many GPUs is as a rule meant for one node, be it one that is not there. */
  private static final int USUAL_NODE_GPUS = 8;

  private PodChecks() {}

  static void check(Settings settings, Consumer<String> warn) {
    Input<InputFile.ClusterContents> cluster = settings.get(CoreKeys.CLUSTER);
    List<Pod> unbound = cluster.contentsOn(settings.location()).unbound().pods();
    if (settings.values().isChanged(CoreKeys.WORKLOAD)) {
      List<Pod> given = settings.workload().pods();
      long lacking =
          unbound.stream()
              .filter(pod -> Collections.binarySearch(given, pod, Pod.BY_NAME) < 0)
              .count();
      if (lacking > 0) {
        warn.accept(
            cluster.name() + ": unbound pods that the workload lacks are left out: " + lacking);
      }
      warnOfResidents(settings, cluster.name(), warn);
      warnOfWholeJobs(settings, warn);
    } else if (unbound.isEmpty()
        && settings.cluster().residents().isEmpty()
        && Simulator.workloadsOf(settings).size() == 1) {
      throw new InputException("the cluster holds no pods; give the key workload, or --workload");
    }
    checkListed(settings, "cpu_milli", NodeType::cpuMilli, PodShape::cpuMilli);
    checkListed(settings, "memory_mib", NodeType::memoryBytes, PodShape::memoryBytes);
  }

  /** A history already holds the jobs that run today, or those that ran in their place. */
  private static void warnOfResidents(Settings settings, String cluster, Consumer<String> warn) {
    if (settings.get(ScenarioKeys.REPLAY) == ReplayMode.FILL
        || settings.get(ScenarioKeys.REPACK)
        || settings.get(ScenarioKeys.RESIDENTS) == Residents.Kept.SYSTEM) {
      return;
    }
    long heldMilli =
        settings.cluster().residents().stream()
            .filter(Pod::isOrdinary)
            .mapToLong(pod -> pod.shape().demandMilli())
            .sum();
    if (heldMilli > 0 && tracePods(settings).findAny().isPresent()) {
      warn.accept(
          (cluster
                  + ": today's pods hold "
                  + gpus(heldMilli)
                  + " of "
                  + gpus(settings.cluster().capacityMilli()))
              + " GPUs for the whole replay; to replay the trace without them, set residents: system");
    }
  }

  private static void warnOfWholeJobs(Settings settings, Consumer<String> warn) {
    int most =
        NodeGroups.everyKind(settings).stream()
            .mapToInt(node -> node.type().gpuCount())
            .max()
            .orElse(0);
    if (most > 0
        && tracePods(settings)
            .anyMatch(pod -> pod.shape().gpuCount() > Math.max(most, USUAL_NODE_GPUS))) {
      warn.accept(
          "some pods ask for more GPUs than any node has; to spread each over several nodes, set gpus_per_node: "
              + most);
    }
  }

  /** Only a trace's pods have no namespace. */
  private static Stream<Pod> tracePods(Settings settings) {
    return settings.workload().pods().stream().filter(pod -> pod.namespace().isEmpty());
  }

  private static String gpus(long milli) {
    return BigDecimal.valueOf(milli, 3).stripTrailingZeros().toPlainString();
  }

  /** A node list may leave out CPU or memory only where no pod's request for it counts. */
  private static void checkListed(
      Settings settings,
      String column,
      ToLongFunction<NodeType> offered,
      ToLongFunction<PodShape> asked) {
    boolean inTemplate =
        NodeGroups.further(settings).stream()
            .anyMatch(node -> offered.applyAsLong(node.type()) == 0);
    List<Node> nodes = settings.cluster().nodes();
    if ((inTemplate
            || (!nodes.isEmpty()
                && nodes.stream().allMatch(node -> offered.applyAsLong(node.type()) == 0)))
        && Simulator.workloadsOf(settings).stream()
            .flatMap(workload -> workload.pods().stream())
            .anyMatch(pod -> asked.applyAsLong(pod.shape()) > 0)) {
      throw new InputException(
          (inTemplate ? "the node to add has" : "the nodes have")
              + " no "
              + column
              + ", so no pod that asks for it would fit; add that column");
    }
  }
}
