package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.gpusweep.model.GpuNeed;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** Puts pods on the devices that the input names for them, as far as that can be. */
final class Seats {
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, Node> byHostname = new HashMap<>();
  private final Map<String, int[]> usedMilli = new HashMap<>();
  private final Function<String, @Nullable List<String>> cardIds;
  private final Warnings warnings;
  private final int mostGpus;

  /** By node: its KAI groups, each of which is one GPU, in the order in which they were met. */
  private final Map<String, List<String>> groups = new HashMap<>();

  Seats(List<Node> nodeList, Function<String, @Nullable List<String>> cardIds, Warnings warnings) {
    this.cardIds = cardIds;
    this.warnings = warnings;
    for (Node node : nodeList) {
      nodes.put(node.name(), node);
      byHostname.put(node.labels().getOrDefault(NodeTraits.HOSTNAME, node.name()), node);
    }
    mostGpus = nodeList.stream().mapToInt(node -> node.type().gpuCount()).max().orElse(0);
  }

  /** The node that the pod is bound or held to, if the cluster has it. */
  @Nullable Node nodeOf(PodEntry pod) {
    return pod.isBound()
        ? nodes.get(pod.target())
        : nodes.getOrDefault(pod.target(), byHostname.get(pod.target()));
  }

  Pod seat(PodEntry entry, Pod pod) {
    Node node = nodeOf(entry);
    Place place = entry.devicesPlace();
    if (place != null) {
      String fault = fault(entry, entry.pin().devices(), pod.shape(), node);
      if (fault != null && !entry.template().admitted()) {
        throw place.fault(fault);
      }
      return fault == null ? pod : unseated(entry, pod, fault);
    }
    if (entry.grants().isEmpty()
        || node == null
        || !entry.isBound()
        || pod.shape().gpuCount() == 0) {
      return pod;
    }
    List<String> ids = cardIds.apply(node.name());
    return ids == null ? inGroups(entry, pod, node) : onCards(entry, pod, node, ids);
  }

  private Pod inGroups(PodEntry entry, Pod pod, Node node) {
    List<String> known = groups.computeIfAbsent(node.name(), name -> new ArrayList<>());
    List<Integer> devices = new ArrayList<>();
    for (CardLists.Grant grant : entry.grants().stream().distinct().toList()) {
      if (!known.contains(grant.card())) {
        known.add(grant.card());
      }
      devices.add(known.indexOf(grant.card()));
    }
    String fault = fault(entry, devices, pod.shape(), node);
    return fault == null ? with(pod, pod.shape(), devices) : unseated(entry, pod, fault);
  }

  /** What was granted stands, as the scheduler's own defaults and factors are not in a dump. */
  private Pod onCards(PodEntry entry, Pod pod, Node node, List<String> ids) {
    List<Integer> devices =
        entry.grants().stream().map(grant -> ids.indexOf(grant.card())).toList();
    if (devices.contains(-1)) {
      return unseated(entry, pod, "node " + node.name() + " does not list one of its cards");
    }
    NodeState empty = NodeState.empty(node.type());
    int memoryMib =
        (int) entry.grants().stream().mapToInt(CardLists.Grant::memoryMib).average().orElse(0);
    int cores =
        (int) entry.grants().stream().mapToInt(CardLists.Grant::corePercent).average().orElse(0);
    PodShape shape = pod.shape();
    if (memoryMib > 0 && memoryMib < node.type().layout().cards().get(devices.get(0)).memoryMib()) {
      GpuNeed granted =
          new GpuNeed(devices.size(), PodShape.WHOLE_GPU, memoryMib, Math.min(100, cores), true);
      shape = empty.sized(shape.toBuilder().need(granted, devices.size()).build());
    }
    return with(pod, shape, devices);
  }

  private Pod unseated(PodEntry entry, Pod pod, String fault) {
    warnings.add(
        entry.ref().toString(), "its devices", fault + ", so the pod takes any that are free");
    return with(pod, pod.shape(), List.of());
  }

  private static Pod with(Pod pod, PodShape shape, List<Integer> devices) {
    Pin pin = pod.pin().withDevices(devices);
    return new Pod(pod.name(), shape, pod.spec(), pod.times(), pin);
  }

  /** Why the pod cannot have these devices; or null, and it takes them. */
  private @Nullable String fault(
      PodEntry entry, List<Integer> devices, PodShape shape, @Nullable Node node) {
    int count = shape.gpuCount() == 0 ? 0 : shape.need().count();
    if (devices.size() != count) {
      return "names " + devices.size() + " device(s), but the pod asks for " + count;
    }
    int highest = Collections.max(devices);
    if (node == null) {
      return entry.target().isEmpty() && highest >= mostGpus
          ? "no node has a device " + highest
          : null;
    }
    int gpus = node.type().gpuCount() - node.type().layout().downGpus();
    if (highest >= gpus) {
      return "node " + node.name() + " has " + gpus + " GPU(s), so it has no device " + highest;
    }
    // A pod that leaves makes room for a later one.
    if (!node.type().layout().isShared()
        && (entry.isBound() || entry.times().deletionMs() == PodTimes.UNKNOWN)) {
      int[] used = usedMilli.computeIfAbsent(node.name(), name -> new int[gpus]);
      for (int device : devices) {
        if (used[device] + shape.gpuMilli() > PodShape.WHOLE_GPU) {
          return "the pods on device "
              + device
              + " of "
              + node.name()
              + " take more than 1000 milli";
        }
      }
      devices.forEach(device -> used[device] += shape.gpuMilli());
    }
    return null;
  }
}
