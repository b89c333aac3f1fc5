package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerImage;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.CSINodeDriver;
import io.fabric8.kubernetes.api.model.storage.VolumeNodeResources;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Taint;

/** Reads a Node. */
final class NodeReader {

  /** The taint that the node controller sets, by a condition's type and status. */
  private static final Map<String, String> CONDITION_TAINTS =
      Map.of(
          "Ready=false",
          Taint.NOT_READY,
          "Ready=unknown",
          Taint.UNREACHABLE,
          "MemoryPressure=true",
          "node.kubernetes.io/memory-pressure",
          "DiskPressure=true",
          "node.kubernetes.io/disk-pressure",
          "PIDPressure=true",
          "node.kubernetes.io/pid-pressure",
          "NetworkUnavailable=true",
          "node.kubernetes.io/network-unavailable");

  private NodeReader() {}

  static Node read(io.fabric8.kubernetes.api.model.Node node, Item item, Inventory into) {
    Interner interner = into.interner;
    NodeSpec spec = requireNonNullElse(node.getSpec(), new NodeSpec());
    NodeStatus status = requireNonNullElse(node.getStatus(), new NodeStatus());
    Map<String, String> labels = new TreeMap<>(item.metadata().getLabels());
    // The kubelet sets this on every real node.
    labels.putIfAbsent(NodeTraits.HOSTNAME, item.name());
    Map<String, Long> images = new TreeMap<>();
    for (ContainerImage image : status.getImages()) {
      long bytes = Math.max(0, requireNonNullElse(image.getSizeBytes(), 0L));
      image.getNames().forEach(name -> images.put(interner.of(name), bytes));
    }
    NodeTraits traits =
        new NodeTraits(
            taints(spec, status, item), Item.isSet(spec.getUnschedulable()), images, Map.of());
    return new Node(
        item.name(),
        interner.of(type(status, labels, item, into)),
        interner.labels(labels),
        interner.of(traits));
  }

  private static NodeType type(
      NodeStatus status, Map<String, String> labels, Item item, Inventory into) {
    Map<String, Quantity> list =
        status.getAllocatable().isEmpty() ? status.getCapacity() : status.getAllocatable();
    Map<String, BigDecimal> amounts = Quantities.of(list);
    Warnings.Sink now = into.warnings.about(item.ref());
    Warnings.Sink later =
        (field, cause) -> into.unofferedGpus.put(item.name(), () -> now.warn(field, cause));
    NodeGpus gpus = NodeGpus.read(amounts, Quantities.of(status.getCapacity()), item, later);
    if (gpus.count() > NodeType.MAX_GPUS) {
      throw item.fault(list, gpus.resource(), Limits.exceeded(NodeType.MAX_GPUS, "GPUs"));
    }
    if (!gpus.cardIds().isEmpty()) {
      into.cardIds.put(item.name(), gpus.cardIds());
    }
    if (!amounts.containsKey(Requests.CPU) || !amounts.containsKey(Requests.MEMORY)) {
      item.warn("status.allocatable", "cpu or memory is not given, so the node has none");
    }
    if (!amounts.containsKey("pods")) {
      item.warn("status.allocatable.pods", "not given, so the node's pod count has no limit");
    }

    long pods = Quantities.units(amounts.getOrDefault("pods", Quantities.MAX));
    // Virtual nodes advertise amounts that only mean "no limit".
    return new NodeType(
        Math.min(Quantities.milli(amounts.get(Requests.CPU)), Limits.MAX_CPU_MILLI),
        Math.min(Quantities.units(amounts.get(Requests.MEMORY)), Limits.MAX_MEMORY_BYTES),
        gpus.count(),
        gpus.count() == 0 ? "" : GpuModels.of(labels),
        gpus.resource(),
        (int) Math.min(pods, Integer.MAX_VALUE),
        ResourceNames.counters(amounts, gpus.counted(), item::warn),
        gpus.layout());
  }

  private static List<Taint> taints(NodeSpec spec, NodeStatus status, Item item) {
    Set<Taint> taints = new LinkedHashSet<>(Selectors.taints(spec.getTaints(), item));
    for (NodeCondition condition : status.getConditions()) {
      String state = Item.text(condition.getStatus()).toLowerCase(Locale.ROOT);
      String key = CONDITION_TAINTS.get(condition.getType() + "=" + state);
      if (key != null) {
        taints.add(new Taint(key, "", Taint.Effect.NO_SCHEDULE));
      }
    }
    return List.copyOf(taints);
  }

  /** The most volumes that each of a CSINode's drivers can attach. */
  static Map<String, Integer> attachLimits(CSINode node, Item item) {
    Map<String, Integer> limits = new TreeMap<>();
    if (node.getSpec() != null) {
      for (CSINodeDriver driver : node.getSpec().getDrivers()) {
        VolumeNodeResources most = driver.getAllocatable();
        if (most != null && most.getCount() != null) {
          limits.put(
              item.required(driver, "name", driver.getName()),
              item.within(most, "count", most.getCount(), 0, Integer.MAX_VALUE));
        }
      }
    }
    return limits;
  }
}
