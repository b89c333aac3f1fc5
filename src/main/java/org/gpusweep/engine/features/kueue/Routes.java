package org.gpusweep.engine.features.kueue;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Ticket;
import org.jspecify.annotations.Nullable;

/** Finds a pod's ClusterQueue, or why it has none. */
final class Routes {
  private final ClusterObjects objects;
  private final KueueObjects kueue;
  private final QuotaTree tree;

  /** The ClusterQueues that each namespace leads to. */
  private final Map<String, Set<String>> ofNamespace = new HashMap<>();

  /**
   * Without a queue or a refusal, Kueue does not manage the pod.
   *
   * @param refusal why Kueue never looks at it, or empty
   */
  record Route(@Nullable ClusterQueue queue, String refusal) {}

  Routes(ClusterObjects objects, QuotaTree tree) {
    this.objects = objects;
    this.tree = tree;
    kueue = objects.kueue();
    kueue
        .localQueues()
        .forEach(
            (name, queue) ->
                ofNamespace
                    .computeIfAbsent(name.substring(0, name.indexOf('/')), first -> new TreeSet<>())
                    .add(queue.clusterQueue()));
  }

  /** A trace's pods have no namespace. */
  static boolean isOfTrace(Pod pod) {
    return pod.namespace().isEmpty();
  }

  Route of(Pod pod) {
    Ticket ticket = Work.ticketOf(pod);
    if (isOfTrace(pod)) {
      Set<String> reached = ofNamespace.getOrDefault(pod.tenant(), Set.of());
      boolean byNamespace = tree.queue(pod.tenant()) == null && reached.size() == 1;
      ClusterQueue queue = tree.queue(byNamespace ? reached.iterator().next() : pod.tenant());
      return new Route(queue, queue == null ? "" : whyInactive(queue));
    }
    if (ticket.queue().isEmpty()) {
      return new Route(null, "");
    }
    String name = pod.namespace() + "/" + ticket.queue();
    KueueObjects.LocalQueue local = kueue.localQueues().get(name);
    KueueObjects.Admission recorded = ticket.recorded();
    String target =
        recorded != null ? recorded.clusterQueue() : local == null ? "" : local.clusterQueue();
    ClusterQueue queue = tree.queue(target);
    String refusal;
    if (ticket.deactivated()) {
      refusal = "its Workload is deactivated";
    } else if (target.isEmpty() || queue == null) {
      refusal =
          (target.isEmpty() ? "LocalQueue " + name : "ClusterQueue " + target)
              + " is not in the input";
    } else if (local != null && local.stopped()) {
      refusal = "LocalQueue " + name + " is stopped";
    } else if (!queue.rules.namespaces().matches(objects.namespaceLabels(pod.namespace()))) {
      refusal =
          "the namespaceSelector of ClusterQueue "
              + target
              + " does not match its namespace; {} would match all";
    } else {
      refusal = whyInactive(queue);
    }
    return new Route(queue, refusal);
  }

  private String whyInactive(ClusterQueue queue) {
    String start = "ClusterQueue " + queue.spec.name() + " is ";
    for (QuotaTree.Slot slot : QuotaTree.quotasOf(queue.spec).keySet()) {
      KueueObjects.Flavor flavor = kueue.flavors().get(slot.flavor());
      if (flavor == null) {
        return start + "inactive, as its ResourceFlavor " + slot.flavor() + " is not in the input";
      }
      if (!flavor.topology().isEmpty() && !kueue.topologies().containsKey(flavor.topology())) {
        return start + "inactive, as the Topology " + flavor.topology() + " is not in the input";
      }
    }
    return queue.rules.stopped() ? start + "stopped" : "";
  }
}
