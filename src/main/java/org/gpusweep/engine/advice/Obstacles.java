package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Filter;

/** What keeps one pod off a node for good: whatever further pods are placed, and wherever. */
public final class Obstacles {
  private final LiveCluster cluster;
  private final PodShape shape;
  private final List<Filter.Check> checks = new ArrayList<>();

  public Obstacles(LiveCluster cluster, Pod pod) {
    this.cluster = cluster;
    shape = pod.shape();
    // For other pods, every filter can only grow stricter as the cluster fills.
    boolean othersMayHelp =
        pod.spec().rules().waitsForOtherPods() || !pod.spec().rules().volumes().isEmpty();
    for (Filter filter : cluster.scheduler().profile().filters()) {
      Filter.Check check = filter.check(pod);
      if (check != null && (!othersMayHelp || filter.scope() != Filter.Scope.CLUSTER)) {
        checks.add(check);
      }
    }
  }

  public boolean block(int node) {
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
        causes.add(ofOne(cause));
      }
    }
    return causes.isEmpty() ? "its affinity or spread is not met" : String.join("; ", causes);
  }

  /** One cause: a rule's if there is any, as no larger node would lift that. */
  String first(int node) {
    return checks.stream()
        .map(check -> check.reject(node))
        .filter(Objects::nonNull)
        .findFirst()
        .map(Obstacles::ofOne)
        .orElseGet(() -> on(node));
  }

  private static String ofOne(String cause) {
    return cause.replace("node(s) were", "the node was").replace("node(s)", "the node");
  }

  /** What the node lacks for such a pod, in words. */
  @SuppressWarnings("ReferenceEquality")
  static List<String> shortages(PodShape shape, NodeState state) {
    List<String> causes = new ArrayList<>();
    String left = state.pods() > 0 ? " left beside its DaemonSet pods" : "";
    if (!shape.acceptsVendor(state.type())) {
      causes.add(lacks(shape.gpuResource(), state.type().gpuResource()));
    } else if (state.gpuCount() > 0 && !shape.accepts(state.type())) {
      String model = state.type().gpuModel();
      causes.add(lacks("GPU model " + shape.gpuSpec(), model.isEmpty() ? "no known model" : model));
    }
    for (Resource resource : Resource.lacking(shape, state)) {
      // Idle pieces of several GPUs are worth naming, though no pod could take them together.
      long free =
          resource == Resource.GPU
              ? state.idleMilli() - state.type().layout().downMilli()
              : resource.offered().applyAsLong(state);
      long asked =
          resource == Resource.GPU ? shape.demandMilli() : resource.asked().applyAsLong(shape);
      causes.add(lacks(resource.words(asked), resource.number().apply(free) + left));
    }
    return causes;
  }

  private static String lacks(String wanted, String offered) {
    return "it asks for " + wanted + ", and the node has " + offered;
  }
}
