package org.gpusweep.engine.features.phases;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.engine.rules.filters.DaemonPods;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DaemonTemplate;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Workload;

/** Turns an app into pods in their order of arrival. */
final class Apps {
  private static final Comparator<Pod> PARTICULAR_FIRST =
      Comparator.comparing((Pod pod) -> pod.spec().rules().tolerations().isEmpty())
          .thenComparing(pod -> !pod.spec().rules().hasNodeSelector());

  private Apps() {}

  /** Pods that belong to a node go first, as they do in the first pass. */
  static List<Pod> podsOf(App app, App.Order order, List<Node> nodes) {
    List<Pod> pods = new ArrayList<>(app.workload().asListed());
    if (order == App.Order.GREEDY) {
      pods.sort(bySize(nodes).reversed());
    }
    pods.sort(PARTICULAR_FIRST);
    pods.addAll(DaemonPods.missing(app.workload().objects(), nodes));
    pods.sort(Comparator.comparing(Pod::isOrdinary));
    return pods;
  }

  /**
   * The workload as the rest of the run should know it. Its DaemonSets must not start with the
   * first pass, yet the filters have to be ready for their pods; so each leaves one pod behind.
   */
  static Workload withDaemonSetsDormant(Workload workload) {
    ClusterObjects all = workload.objects();
    if (all.daemonSets().isEmpty()) {
      return workload;
    }
    List<Pod> pods = new ArrayList<>(workload.asListed());
    for (DaemonTemplate set : all.daemonSets()) {
      pods.add(new Pod(set.name(), set.shape(), set.spec(), PodTimes.NONE, Pin.NONE));
    }
    ClusterObjects others =
        new ClusterObjects(
            all.namespaces(), all.storage(), all.services(), List.of(), all.budgets());
    return new Workload(pods, others, workload.warnings());
  }

  private static Comparator<Pod> bySize(List<Node> nodes) {
    double cpu = Math.max(1, nodes.stream().mapToDouble(node -> node.type().cpuMilli()).sum());
    double memory =
        Math.max(1, nodes.stream().mapToDouble(node -> node.type().memoryBytes()).sum());
    return Comparator.comparingDouble(
        pod -> Math.max(pod.shape().cpuMilli() / cpu, pod.shape().memoryBytes() / memory));
  }
}
