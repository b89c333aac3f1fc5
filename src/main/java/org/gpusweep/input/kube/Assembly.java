package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DaemonTemplate;
import org.gpusweep.model.Gang;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.UnmadePods;

/** Turns an inventory into pods and objects, for some nodes and beside what a cluster holds. */
final class Assembly {
  private final Inventory own;
  private final Inventory base;
  private final Warnings warnings = new Warnings();
  private final Set<String> nodes;
  private final List<Pod> pods = new ArrayList<>();
  private final List<UnmadePods> unmade = new ArrayList<>();
  private final ClusterObjects objects;
  private final Ownership ownership;
  private final WorkloadObjects workloads;
  private final Expansion expansion;
  private final Seats seats;
  private final Tickets tickets;
  private final PodClaims claimed;

  /**
   * Assembles an input.
   *
   * @param base the cluster's inventory; empty if the input is the cluster, or that is a trace
   * @param onSale kinds of node that may join them, whose GPU models and taints count too
   * @param isCluster whether the nodes are the input's own
   */
  Assembly(
      Inventory own, Inventory base, List<Node> nodeList, List<Node> onSale, boolean isCluster) {
    this.own = own;
    this.base = base;
    nodes = nodeList.stream().map(Node::name).collect(Collectors.toSet());
    seats = new Seats(nodeList, node -> own.find(from -> from.cardIds, node, base), warnings);
    own.nodes.stream()
        .filter(node -> !nodes.contains(node.name()))
        .forEach(
            node -> warnings.add("Node " + node.name(), "kind Node", "a workload adds no nodes"));
    if (!isCluster && !own.slices.pools.isEmpty() && own.nodes.isEmpty()) {
      warnings.add("a workload's ResourceSlices add no devices; put them with the cluster");
    }
    List<PodEntry> running =
        base.pods.stream().filter(pod -> nodes.contains(pod.pin().node())).toList();
    List<PodEntry> entries = newPods(running);
    List<PodEntry> existing = new ArrayList<>(running);
    existing.addAll(entries);
    ownership = new Ownership(own, base, existing);
    workloads = new WorkloadObjects(own, base, ownership, existing);
    own.warnings.toList().forEach(warnings::add);
    warnOfAppliedControllers();
    expansion = new Expansion(own, base, ownership, workloads, existing, warnings);
    tickets = new Tickets(own, base, ownership, workloads, expansion, warnings);
    List<PodEntry> deleted = entries.stream().filter(expansion::deletes).toList();
    entries.removeIf(expansion::deletes);
    entries.addAll(expansion.pods());
    entries.sort(Comparator.comparingInt(PodEntry::position));
    Claims claims = new Claims(own, base, warnings);
    Quotas quotas = new Quotas(own, base, warnings);
    boolean onTrace = !isCluster && base.nodes.isEmpty();
    // Of two with one name, the last stands.
    List<Node> kinds = Stream.concat(onSale.stream(), nodeList.stream()).toList();
    PodAdmission admission = new PodAdmission(own, base, kinds, onTrace, claims, quotas, warnings);
    List<PodEntry> all = Stream.concat(running.stream(), entries.stream()).toList();
    Gangs gangs = new Gangs(own, base, workloads, expansion, all);
    claimed = new PodClaims(own, base, kinds, all, warnings);
    List<Pod> admitted = admit(entries, admission, gangs);
    Map<Pod, String> stopped =
        quotas.isEmpty() ? Map.of() : stopped(entries, admitted, deleted, kinds, quotas);
    for (int i = 0; i < entries.size(); i++) {
      String limit = stopped.isEmpty() ? null : stopped.get(admitted.get(i));
      if (limit == null) {
        add(entries.get(i), admitted.get(i), isCluster);
      } else {
        unmade.add(new UnmadePods(admitted.get(i), 1, limit));
        warnings.add(
            entries.get(i).ref().toString(),
            "a quota",
            "the pod is not created for now, because of " + limit);
      }
    }
    expansion
        .later()
        .forEach(
            (pod, count) ->
                unmade.add(
                    new UnmadePods(admission.admit(pod, originOf(pod, Gang.NONE)), count, "")));
    objects =
        new ClusterObjects(
            Collections.unmodifiableMap(own.namespaces),
            claims.storage(expansion.claims()),
            own.services,
            daemonSets(admission),
            own.budgets,
            tickets.objects(isCluster));
  }

  private List<Pod> admit(List<PodEntry> entries, PodAdmission admission, Gangs gangs) {
    List<Pod> admitted = new ArrayList<>();
    long memoryBytes = 0;
    for (PodEntry entry : entries) {
      Gang gang =
          gangs.of(entry, (field, cause) -> warnings.add(entry.source().toString(), field, cause));
      Pod pod = seats.seat(entry, admission.admit(entry, originOf(entry, gang)));
      if (entry.isBound() && pod.shape().claims() != null) {
        pod =
            new Pod(
                pod.name(),
                pod.shape(),
                pod.spec(),
                pod.times(),
                pod.pin().holding(claimed.heldBy(entry)));
      }
      admitted.add(pod);
      memoryBytes += pod.shape().memoryBytes();
      if (memoryBytes > Limits.MAX_TOTAL_MEMORY_BYTES) {
        throw new InputException(
            entry.ref()
                + ": "
                + Limits.exceeded(Limits.MAX_TOTAL_MEMORY_BYTES, "bytes in all pods"));
      }
    }
    return admitted;
  }

  private PodAdmission.Origin originOf(PodEntry pod, Gang gang) {
    WorkloadObject top = workloads.topOf(pod);
    Owner owner = pod.owner();
    Controller direct = ownership.find(owner);
    return new PodAdmission.Origin(
        ownership.siblingsOf(pod),
        top == null ? ownership.controllerOf(pod) : Ownership.nameOf(top.ref()),
        gang,
        tickets.of(pod),
        expansion.boundsOf(pod),
        direct != null && direct.details() instanceof JobState job
            ? job.retries()
            : Integer.MAX_VALUE,
        direct == null && owner != null && owner.ref().kind() == Kind.JOB,
        direct != null && direct.pod().isBound(),
        claimed.of(pod));
  }

  /** New pods are created by age, and then in the order of the input. */
  private Map<Pod, String> stopped(
      List<PodEntry> entries,
      List<Pod> admitted,
      List<PodEntry> deleted,
      List<Node> nodeList,
      Quotas quotas) {
    List<Pod> existing = new ArrayList<>();
    List<Pod> fresh = new ArrayList<>();
    Set<Ref> listed = new HashSet<>();
    for (int i = 0; i < entries.size(); i++) {
      PodEntry entry = entries.get(i);
      listed.add(entry.ref());
      (entry.template().admitted() || entry.isBound() ? existing : fresh).add(admitted.get(i));
    }
    // Pods that are no part of this input's answer hold quota too, but give it no warnings.
    Warnings unsaid = new Warnings();
    PodAdmission quiet =
        new PodAdmission(own, base, nodeList, false, new Claims(own, base, unsaid), quotas, unsaid);
    Function<PodEntry, Pod> admit = pod -> quiet.admit(pod, originOf(pod, Gang.NONE));
    base.pods.stream()
        .filter(pod -> !listed.contains(pod.ref()) && (pod.template().admitted() || pod.isBound()))
        .forEach(pod -> existing.add(admit.apply(pod)));
    fresh.sort(
        Comparator.comparingLong(
            pod ->
                pod.times().creationMs() == PodTimes.UNKNOWN
                    ? Long.MAX_VALUE
                    : pod.times().creationMs()));
    return quotas.stopped(existing, deleted.stream().map(admit).toList(), fresh);
  }

  List<UnmadePods> unmade() {
    return unmade;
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
    for (Ref ref :
        Stream.concat(own.controllers.keySet().stream(), own.workloads.keySet().stream())
            .toList()) {
      if (base.controllers.containsKey(ref) || base.workloads.containsKey(ref)) {
        warnings.add(
            ref.toString(),
            "its name",
            "the cluster has it too, so it adds only the pods that it lacks there");
      }
    }
  }

  private void add(PodEntry entry, Pod pod, boolean isCluster) {
    if (!entry.isBound() || nodes.contains(entry.pin().node())) {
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

  private List<DaemonTemplate> daemonSets(PodAdmission admission) {
    List<DaemonTemplate> daemons = new ArrayList<>();
    for (Controller set : own.controllers.values()) {
      if (set.ref().kind() == Kind.DAEMON_SET && set.replicas() > 0) {
        Pod pod = admission.admit(set.pod(), originOf(set.pod(), Gang.NONE));
        Set<String> covered = new HashSet<>();
        for (PodEntry its : ownership.podsOf(set)) {
          Node node = seats.nodeOf(its);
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
