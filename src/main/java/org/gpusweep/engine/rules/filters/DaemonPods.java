package org.gpusweep.engine.rules.filters;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DaemonTemplate;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Toleration;

/** Does the DaemonSet controller's work. */
public final class DaemonPods {
  private static final List<Toleration> ALWAYS_ADDED =
      List.of(
          toleration("not-ready", Taint.Effect.NO_EXECUTE),
          toleration("unreachable", Taint.Effect.NO_EXECUTE),
          toleration("disk-pressure", Taint.Effect.NO_SCHEDULE),
          toleration("memory-pressure", Taint.Effect.NO_SCHEDULE),
          toleration("pid-pressure", Taint.Effect.NO_SCHEDULE),
          toleration("unschedulable", Taint.Effect.NO_SCHEDULE));

  private DaemonPods() {}

  /**
   * A pod, pinned to its node, for each DaemonSet and each eligible node that lacks one. They come
   * by priority, then by DaemonSet and node name, so the seed plays no part.
   */
  public static List<Pod> missing(ClusterObjects objects, List<Node> nodes) {
    List<Pod> pods = new ArrayList<>();
    for (DaemonTemplate daemonSet : objects.daemonSets()) {
      PodSpec spec = specOf(daemonSet);
      for (Node node : nodes) {
        if (!daemonSet.covered().contains(node.name())
            && (daemonSet.nodeName().isEmpty() || daemonSet.nodeName().equals(node.name()))
            && spec.rules().nodes().allows(node)
            && node.traits().repelling(spec.rules().tolerations()) == null) {
          String name = daemonSet.name() + "-" + node.name();
          pods.add(new Pod(name, daemonSet.shape(), spec, PodTimes.NONE, Pin.to(node.name())));
        }
      }
    }
    pods.sort(
        Comparator.comparingLong((Pod pod) -> -(long) pod.spec().priority())
            .thenComparing(Pod.BY_NAME));
    return pods;
  }

  private static PodSpec specOf(DaemonTemplate daemonSet) {
    PodRules rules = daemonSet.spec().rules();
    List<Toleration> tolerations = new ArrayList<>(rules.tolerations());
    tolerations.addAll(ALWAYS_ADDED);
    if (daemonSet.hostNetwork()) {
      tolerations.add(toleration("network-unavailable", Taint.Effect.NO_SCHEDULE));
    }
    return daemonSet.spec().withRules(rules.toBuilder().tolerations(tolerations).build());
  }

  private static Toleration toleration(String condition, Taint.Effect effect) {
    return new Toleration("node.kubernetes.io/" + condition, null, effect);
  }
}
