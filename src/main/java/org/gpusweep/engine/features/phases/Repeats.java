package org.gpusweep.engine.features.phases;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.engine.rules.filters.DaemonPods;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DaemonTemplate;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Workload;

/**
 * Finds the pods of an app that its controllers have had since the first pass. An app is read
 * beside the cluster's bound pods alone, as only a run knows which others there are.
 */
final class Repeats {
  private Repeats() {}

  private record Controller(String namespace, String name) {
    static Controller of(PodSpec spec) {
      return new Controller(spec.namespace(), spec.controller());
    }
  }

  /** An ordinary pod is known by its name, and a DaemonSet's by its node. */
  private record Member(Controller controller, String id) {
    static Member of(Pod pod) {
      return new Member(
          Controller.of(pod.spec()), pod.isOrdinary() ? pod.name() : pod.pin().node());
    }
  }

  /** The app's pods, less those that the first pass had from that workload and those objects. */
  static List<Pod> without(
      List<Pod> app, Workload workload, ClusterObjects objects, List<Node> nodes) {
    Set<Member> known = new HashSet<>();
    Map<Controller, Integer> unmatched = new HashMap<>();
    for (Pod pod : workload.pods()) {
      if (pod.isMovable() && !pod.spec().controller().isEmpty()) {
        known.add(Member.of(pod));
        unmatched.merge(Controller.of(pod.spec()), 1, Integer::sum);
      }
    }
    DaemonPods.missing(objects, nodes).forEach(pod -> known.add(Member.of(pod)));
    for (DaemonTemplate set : objects.daemonSets()) {
      set.covered().forEach(node -> known.add(new Member(Controller.of(set.spec()), node)));
    }

    List<Pod> newlyNamed = new ArrayList<>();
    for (Pod pod : app) {
      if (known.contains(Member.of(pod))) {
        unmatched.merge(Controller.of(pod.spec()), -1, Integer::sum);
      } else {
        newlyNamed.add(pod);
      }
    }
    // Pending replicas have names of the cluster's choosing, but stand for one pod each.
    List<Pod> lacking = new ArrayList<>();
    for (Pod pod : newlyNamed) {
      if (unmatched.merge(Controller.of(pod.spec()), -1, Integer::sum) < 0) {
        lacking.add(pod);
      }
    }
    return lacking;
  }
}
