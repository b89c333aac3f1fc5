package org.gpusweep.engine.features.preemption;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.engine.scheduler.DryRun;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;

/**
 * The nodes that are promised to waiting pods. For a pod of the same or a lower priority, a nominee
 * counts as being on its node already.
 */
final class Nominations {
  private final LiveCluster cluster;
  private final IdentityHashMap<Pod, Promise> promises = new IdentityHashMap<>();
  private final Map<Integer, List<Pod>> byNode = new TreeMap<>();

  /** The members of a gang share a group. They are placed in one go, so none counts for another. */
  private record Promise(int node, Object group) {}

  Nominations(LiveCluster cluster) {
    this.cluster = cluster;
  }

  /** The pod's nominated node, or -1. */
  int nodeOf(Pod pod) {
    Promise promise = promises.isEmpty() ? null : promises.get(pod);
    return promise == null ? -1 : promise.node;
  }

  /** For a pod that has no nomination. */
  void add(Pod pod, int node, Object group) {
    promises.put(pod, new Promise(node, group));
    byNode.computeIfAbsent(node, first -> new ArrayList<>()).add(pod);
  }

  /** Gives the node that was promised to the pod, or -1. */
  @SuppressWarnings("ReferenceEquality") // Copies of a pod may be equal.
  int remove(Pod pod) {
    int node = nodeOf(pod);
    if (node >= 0) {
      promises.remove(pod);
      on(node).removeIf(other -> other == pod);
      byNode.remove(node, List.of());
    }
    return node;
  }

  List<Pod> on(int node) {
    return byNode.getOrDefault(node, List.of());
  }

  /** The nominees of the node that the pod must leave room for. */
  List<Pod> before(Pod pod, int node) {
    if (on(node).isEmpty()) {
      return List.of();
    }
    Promise own = promises.get(pod);
    return on(node).stream()
        .filter(other -> other.spec().priority() >= pod.spec().priority())
        .filter(
            other ->
                own == null || !own.group.equals(Objects.requireNonNull(promises.get(other)).group))
        .toList();
  }

  /** The pod's nominated node if it fits there, and else the policy's choice; -1 for none. */
  int select(Pod pod) {
    Scheduler scheduler = cluster.scheduler();
    if (byNode.isEmpty()) {
      return scheduler.select(pod);
    }
    DryRun dry = new DryRun(scheduler, pod);
    int own = nodeOf(pod);
    if (own >= 0 && dry.allows(own) && dry.fits(own, cluster.state(own), before(pod, own))) {
      return own;
    }
    try (Trial trial = new Trial(cluster)) {
      for (int node : byNode.keySet()) {
        NodeState state = cluster.state(node);
        if (state.fits(pod.shape()) && !dry.fits(node, state, before(pod, node))) {
          trial.avoid(node);
        }
      }
      return scheduler.select(pod);
    }
  }
}
