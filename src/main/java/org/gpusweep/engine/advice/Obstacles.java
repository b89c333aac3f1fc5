package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Filter;

/** What keeps one pod off a node for good: whatever further pods are placed, and wherever. */
final class Obstacles {
  private final LiveCluster cluster;
  private final PodShape shape;
  private final List<Filter.Check> checks = new ArrayList<>();

  Obstacles(LiveCluster cluster, Pod pod) {
    this.cluster = cluster;
    shape = pod.shape();
    // For other pods, every filter can only grow stricter as the cluster fills.
    boolean othersMayHelp =
        pod.spec().rules().waitsForOtherPods() || !pod.spec().rules().volumes().isEmpty();
    for (Filter filter : cluster.scheduler().profile().filters()) {
      Filter.Check check = filter.check(pod);
      if (check != null
          && (!othersMayHelp
              || filter.cacheKey(pod) != null
              || filter.name().equals("NodePorts"))) {
        checks.add(check);
      }
    }
  }

  static String nameOf(Pod pod) {
    return pod.namespace().isEmpty() ? pod.name() : pod.namespace() + "/" + pod.name();
  }

  boolean block(int node) {
    if (!cluster.state(node).fits(shape)) {
      return true;
    }
    for (Filter.Check check : checks) {
      if (check.reject(node) != null) {
        return true;
      }
    }
    return false;
  }

  /** In words, for a node that they {@link #block}. */
  String on(int node) {
    List<String> causes = shortages(shape, cluster.state(node));
    for (Filter.Check check : checks) {
      String cause = check.reject(node);
      if (cause != null && !causes.contains(cause)) {
        causes.add(cause.replace("node(s)", "the node"));
      }
    }
    return causes.isEmpty() ? "its affinity or spread is not met" : String.join("; ", causes);
  }

  /** What the node lacks for such a pod, in words. */
  static List<String> shortages(PodShape shape, NodeState state) {
    List<String> causes = new ArrayList<>();
    String left = state.pods() > 0 ? " left beside its DaemonSet pods" : "";
    if (!shape.acceptsVendor(state.type())) {
      causes.add(lacks(shape.gpuResource(), state.type().gpuResource()));
    } else if (state.gpuCount() > 0 && !shape.accepts(state.type())) {
      String model = state.type().gpuModel();
      causes.add(lacks("GPU model " + shape.gpuSpec(), model.isEmpty() ? "no known model" : model));
    }
    if (!state.hasDevicesFor(shape.gpuCount(), shape.gpuMilli())) {
      causes.add(
          lacks(
              Measure.thousandths(shape.demandMilli()) + " GPUs",
              Measure.thousandths(state.idleMilli()) + left));
    }
    if (shape.cpuMilli() > state.freeCpuMilli()) {
      causes.add(
          lacks(
              Measure.thousandths(shape.cpuMilli()) + " CPUs",
              Measure.thousandths(state.freeCpuMilli()) + left));
    }
    if (shape.memoryBytes() > state.freeMemoryBytes()) {
      causes.add(
          lacks(
              Measure.mib(shape.memoryBytes()) + " of memory",
              Measure.mib(state.freeMemoryBytes()) + left));
    }
    for (Map.Entry<String, Long> counter : shape.counters().entrySet()) {
      long free = state.freeCounter(counter.getKey());
      if (counter.getValue() > free) {
        causes.add(lacks(counter.getValue() + " " + counter.getKey(), free + left));
      }
    }
    if (state.pods() >= state.type().maxPods()) {
      causes.add(lacks("a pod slot", "none" + left));
    }
    return causes;
  }

  private static String lacks(String wanted, String offered) {
    return "it asks for " + wanted + ", and the node has " + offered;
  }
}
