package org.gpusweep.engine.core;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.gpusweep.engine.rules.filters.DaemonPods;
import org.gpusweep.model.Pod;

/**
 * How a node that is not the cluster's own comes and goes: it is ordered, joins, and is removed.
 */
public final class ElasticNodes {
  private final Run run;
  private final LiveCluster cluster;
  private final Map<Integer, List<Pod>> daemons = new HashMap<>();

  public ElasticNodes(Run run) {
    this.run = run;
    cluster = run.cluster();
  }

  /** The answer for the cluster as it would be with every node that can be bought. */
  public <T> T withAll(Supplier<T> question) {
    try (Trial trial = new Trial(cluster)) {
      for (int node = cluster.presence().own(); node < cluster.nodes().size(); node++) {
        trial.switchOn(node);
        for (Pod pod : daemonsOf(node)) {
          if (cluster.scheduler().fits(pod, node)) {
            trial.bind(pod, node);
          }
        }
      }
      return question.get();
    }
  }

  public List<Pod> daemonsOf(int node) {
    return daemons.computeIfAbsent(
        node,
        rank ->
            DaemonPods.missing(cluster.context().objects(), List.of(cluster.nodes().get(rank))));
  }

  /** From now on it is paid for. */
  public void order(int node) {
    cluster.pay(node, true);
    run.tell(listener -> listener.switched(node));
  }

  /** Its DaemonSet pods are there before any other pod can be. */
  public void join(int node) {
    cluster.power(node, true);
    for (Pod pod : daemonsOf(node)) {
      if (cluster.scheduler().fits(pod, node)) {
        run.seat(pod, cluster.bind(pod, node, cluster.state(node).tightestDevices(pod.shape())));
      } else {
        run.warn("autoscale: some new nodes have no room for all their DaemonSet pods");
      }
    }
    run.queue().freed(node);
    run.tell(listener -> listener.switched(node));
  }

  /** Its ordinary pods are evicted. */
  public void remove(int node) {
    for (Placement placement : cluster.placementsOn(node)) {
      Task task = placement.task();
      if (task.isPlaced()) {
        run.stop(task, task.pod().isOrdinary() ? Cause.DRAINED : Cause.WITHDRAWN);
      }
    }
    cluster.power(node, false);
    cluster.pay(node, false);
    // One domain fewer may let in a pod that must spread.
    run.queue().freed(node);
    run.tell(listener -> listener.switched(node));
  }
}
