package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DaemonTemplate;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Selector;

/** Turns an inventory into pods and objects, for some nodes and beside what a cluster holds. */
final class Assembly {
  private final Inventory own;
  private final Inventory base;
  private final Warnings warnings = new Warnings();
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, Node> byHostname = new HashMap<>();
  private final Map<String, int[]> usedMilli = new HashMap<>();
  private final List<Pod> pods = new ArrayList<>();
  private final ClusterObjects objects;
  private final int mostGpus;

  /**
   * Assembles an input.
   *
   * @param base the cluster's inventory; empty if the input is the cluster, or that is a trace
   * @param isCluster whether the nodes are the input's own
   */
  Assembly(Inventory own, Inventory base, List<Node> nodeList, boolean isCluster) {
    this.own = own;
    this.base = base;
    own.warnings.toList().forEach(warnings::add);
    for (Node node : nodeList) {
      nodes.put(node.name(), node);
      byHostname.put(node.labels().getOrDefault(NodeTraits.HOSTNAME, node.name()), node);
    }
    mostGpus = nodeList.stream().mapToInt(node -> node.type().gpuCount()).max().orElse(0);
    own.nodes.stream()
        .filter(node -> !nodes.containsKey(node.name()))
        .forEach(
            node -> warnings.add("Node " + node.name(), "kind Node", "a workload adds no nodes"));
    List<PodEntry> running =
        base.pods.stream().filter(pod -> nodes.containsKey(pod.pin().node())).toList();
    List<PodEntry> entries = newPods(running);
    List<PodEntry> existing = new ArrayList<>(running);
    existing.addAll(entries);
    Ownership ownership = new Ownership(own, base, existing);
    warnOfAppliedControllers();
    Expansion expansion = new Expansion(own, ownership, existing, warnings);
    entries.addAll(expansion.pods());
    entries.sort(Comparator.comparingInt(PodEntry::position));

    Claims claims = new Claims(own, base, warnings);
    PodAdmission admission =
        new PodAdmission(own, base, nodeList, !isCluster && base.nodes.isEmpty(), claims, warnings);
    long memoryBytes = 0;
    for (PodEntry entry : entries) {
      Pod pod = admission.admit(entry, ownership.siblingsOf(entry), ownership.controllerOf(entry));
      checkDevices(entry, pod.shape());
      add(entry, pod, isCluster);
      memoryBytes += pod.shape().memoryBytes();
      if (memoryBytes > Limits.MAX_TOTAL_MEMORY_BYTES) {
        throw new InputException(
            entry.ref()
                + ": "
                + Limits.exceeded(Limits.MAX_TOTAL_MEMORY_BYTES, "bytes in all pods"));
      }
    }
    objects =
        new ClusterObjects(
            Collections.unmodifiableMap(own.namespaces),
            claims.storage(expansion.claims()),
            own.services,
            daemonSets(ownership, admission),
            own.budgets);
  }

  /** In the order of the input. Those with a {@link Pin#node} are bound to one of the nodes. */
  List<Pod> pods() {
    return pods;
  }

  ClusterObjects objects() {
    return objects;
  }

  List<String> warnings() {
    return warnings.toList();
  }

  /** The input's pods, less those that the cluster runs or that its DaemonSets will make. */
  private List<PodEntry> newPods(List<PodEntry> running) {
    Set<Ref> held = running.stream().map(PodEntry::ref).collect(Collectors.toSet());
    List<PodEntry> entries = new ArrayList<>();
    for (PodEntry pod : own.pods) {
      Owner owner = pod.owner();
      if (held.contains(pod.ref())) {
        warnings.add(
            pod.ref().toString(),
            "metadata.name",
            "the cluster already runs it, so it counts once");
      } else if (owner == null
          || owner.ref().kind() != Kind.DAEMON_SET
          || !base.controllers.containsKey(owner.ref())) {
        entries.add(pod);
      }
    }
    return entries;
  }

  private void warnOfAppliedControllers() {
    for (Ref ref : own.controllers.keySet()) {
      if (base.controllers.containsKey(ref)) {
        warnings.add(
            ref.toString(),
            "its name",
            "the cluster has it too, so it adds only the pods that it lacks there");
      }
    }
  }

  private void add(PodEntry entry, Pod pod, boolean isCluster) {
    if (!entry.isBound() || nodes.containsKey(entry.pin().node())) {
      pods.add(pod);
      return;
    }
    // A dump of another cluster is a workload like any other.
    boolean moves = !isCluster && pod.isMovable();
    if (moves) {
      pods.add(pod.unpinned());
    }
    warnings.add(
        entry.ref().toString(),
        moves ? "spec.nodeName" : "its node",
        Text.quote(entry.pin().node())
            + " is not in the cluster, so the pod is "
            + (moves ? "placed anew" : "left out"));
  }

  private void checkDevices(PodEntry entry, PodShape shape) {
    Place place = entry.devicesPlace();
    if (place == null) {
      return;
    }
    List<Integer> devices = entry.pin().devices();
    if (devices.size() != shape.gpuCount()) {
      throw place.fault(
          "names " + devices.size() + " device(s), but the pod asks for " + shape.gpuCount());
    }
    Node node = (entry.isBound() ? nodes : byHostname).get(entry.target());
    if (node == null) {
      int highest = Collections.max(devices);
      if (entry.target().isEmpty() && highest >= mostGpus) {
        throw place.fault("no node has a device " + highest);
      }
      return;
    }
    int gpus = node.type().gpuCount();
    for (int device : devices) {
      if (device >= gpus) {
        throw place.fault(
            "node " + node.name() + " has " + gpus + " GPU(s), so it has no device " + device);
      }
      // A pod that leaves makes room for a later one.
      if (entry.isBound() || entry.times().deletionMs() == PodTimes.UNKNOWN) {
        int[] used = usedMilli.computeIfAbsent(node.name(), name -> new int[gpus]);
        used[device] += shape.gpuMilli();
        if (used[device] > PodShape.WHOLE_GPU) {
          throw place.fault(
              "the pods on device " + device + " of " + node.name() + " take more than 1000 milli");
        }
      }
    }
  }

  private List<DaemonTemplate> daemonSets(Ownership ownership, PodAdmission admission) {
    List<DaemonTemplate> daemons = new ArrayList<>();
    for (Controller set : own.controllers.values()) {
      if (set.ref().kind() == Kind.DAEMON_SET && set.goal().replicas() > 0) {
        Pod pod =
            admission.admit(set.pod(), Selector.EVERYTHING, ownership.controllerOf(set.pod()));
        Set<String> covered = new HashSet<>();
        for (PodEntry its : ownership.podsOf(set)) {
          Node node = nodes.getOrDefault(its.target(), byHostname.get(its.target()));
          covered.add(node == null ? its.target() : node.name());
        }
        daemons.add(
            new DaemonTemplate(
                set.ref().name(),
                pod.shape(),
                pod.spec(),
                set.pod().template().hostNetwork(),
                pod.pin().node(),
                covered));
      }
    }
    daemons.sort(
        Comparator.comparing(DaemonTemplate::name, Names::compare)
            .thenComparing(daemon -> daemon.spec().namespace(), Names::compare));
    return daemons;
  }
}
