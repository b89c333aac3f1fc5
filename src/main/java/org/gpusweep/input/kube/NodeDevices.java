package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Device;
import org.gpusweep.model.DeviceClaims;
import org.gpusweep.model.DeviceSet;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;

/** Gives each node the devices of its ResourceSlices, and counts the GPUs among them. */
final class NodeDevices {
  private static final Pattern GPU_DRIVER = Pattern.compile("(.*[.-])?(gpu|gaudi)[.-].*");
  private static final List<String> WHOLE_TYPES = List.of("", "gpu", "amdgpu", "vfio");

  private final Inventory into;

  /** The devices that claims hold for pods which the input lacks. */
  private final Set<String> withheld = new HashSet<>();

  /** One node's devices, each with its pool. */
  private record Entry(SliceReader.Listed listed, String poolName, SliceReader.Pool pool) {}

  private NodeDevices(Inventory into) {
    this.into = into;
  }

  /** Once all objects are read. */
  static void attach(Inventory inventory) {
    if (!inventory.slices.pools.isEmpty()) {
      new NodeDevices(inventory).attach();
    }
    inventory.unofferedGpus.values().forEach(Runnable::run);
    inventory.unofferedGpus.clear();
  }

  private void attach() {
    findWithheld();
    Map<String, List<Entry>> byNode = new HashMap<>();
    into.nodes.forEach(node -> byNode.put(node.name(), new ArrayList<>()));
    into.slices.pools.forEach((name, pool) -> share(name, pool, byNode));
    into.nodes.replaceAll(node -> with(node, byNode.getOrDefault(node.name(), List.of())));
  }

  private void findWithheld() {
    Set<String> used = new HashSet<>();
    for (PodEntry pod : into.pods) {
      pod.template()
          .claims()
          .forEach(claim -> used.add(pod.template().namespace() + "/" + claim.nameIn(pod)));
    }
    into.deviceClaims.claims.forEach(
        (name, claim) -> {
          if (claim.reserved() && !claim.devices().isEmpty() && !used.contains(name)) {
            withheld.addAll(claim.devices());
            into.warnings.add(
                "ResourceClaim " + name,
                "its pod",
                "is not in the input, so its devices count as down");
          }
        });
  }

  private void share(String name, SliceReader.Pool pool, Map<String, List<Entry>> byNode) {
    Warnings.Sink warnings = into.warnings.about("pool " + name);
    if (pool.devices.size() < pool.expected) {
      warnings.warn(
          "resourceSliceCount",
          "some of its slices are not in the input, so their devices are missing");
    }
    Set<String> seen = new HashSet<>();
    for (SliceReader.Listed listed :
        pool.devices.values().stream().flatMap(List::stream).toList()) {
      Entry entry = new Entry(listed, name, pool);
      if (!seen.add(listed.id())) {
        throw new InputException(
            "the ResourceSlices list the device " + Text.quote(listed.id()) + " twice");
      } else if (listed.reach() != null) {
        warnings.warn(
            "devices that several nodes reach",
            "each node is taken to have its own, and none counts as a GPU");
        into.nodes.stream()
            .filter(listed.reach()::allows)
            .forEach(node -> add(entry, node.name(), byNode));
      } else if (byNode.containsKey(listed.node())) {
        add(entry, listed.node(), byNode);
      } else {
        warnings.warn(
            "nodeName",
            Text.quote(listed.node()) + " is not in the input, so its devices are left out");
      }
    }
  }

  private static void add(Entry entry, String node, Map<String, List<Entry>> byNode) {
    List<Entry> entries = byNode.computeIfAbsent(node, first -> new ArrayList<>());
    entries.add(entry);
    if (entries.size() > NodeType.MAX_GPUS) {
      throw new InputException(
          "Node " + node + ": " + Limits.exceeded(NodeType.MAX_GPUS, "devices"));
    }
  }

  private Node with(Node node, List<Entry> entries) {
    if (entries.isEmpty()) {
      return node;
    }
    NodeType type = node.type();
    Warnings.Sink warnings = into.warnings.about("Node " + node.name());
    boolean hasPlugin = NodeState.empty(type).mostFreeMilli() > 0;
    Map<String, Integer> gpus = new LinkedHashMap<>();
    Map<String, Integer> counters = new HashMap<>();
    List<Long> totals = new ArrayList<>();
    List<Device> devices = new ArrayList<>();
    Set<Integer> held = new HashSet<>();
    String model = GpuModels.of(node.labels());
    for (Entry entry : entries) {
      Device device = entry.listed().device();
      boolean isGpu =
          entry.listed().reach() == null && GPU_DRIVER.matcher(device.driver()).matches();
      if (isGpu && hasPlugin) {
        warnings.warn(
            "GPUs by resource and by claim",
            "they count once, and what claims hold is not counted as allocated");
      }
      Device.Part part = isGpu && !hasPlugin ? partOf(entry, gpus, warnings) : Device.Part.NONE;
      model = model.isEmpty() && isGpu ? text(device, "productName").replace(' ', '-') : model;
      if (withheld.contains(entry.listed().id())) {
        held.add(devices.size());
      }
      devices.add(
          new Device(
              device.name(),
              device.driver(),
              device.attributes(),
              device.capacity(),
              into.interner.of(part),
              into.interner.of(consumption(entry, counters, totals))));
    }
    into.deviceIds.put(node.name(), entries.stream().map(entry -> entry.listed().id()).toList());
    DeviceSet set = new DeviceSet(devices, totals, held);
    GpuLayout old = type.layout();
    NodeType next =
        gpus.isEmpty()
            ? type.offering(
                type.gpuCount(),
                type.gpuModel(),
                type.gpuResource(),
                new GpuLayout(old.downGpus(), old.memoryMib(), old.parts(), old.cards(), set))
            : byClaim(node, model, set);
    return new Node(node.name(), into.interner.of(next), node.labels(), node.traits());
  }

  /** GPUs that NVIDIA's label counts, and that no slice lists, are down. */
  private NodeType byClaim(Node node, String model, DeviceSet set) {
    String label = node.labels().getOrDefault(NodeGpus.COUNT_LABEL, "");
    int labelled =
        label.matches("\\d{1,3}") && !model.contains("-MIG-") ? Integer.parseInt(label) : 0;
    int count = Math.max(set.gpus(), labelled);
    into.unofferedGpus.remove(node.name());
    return node.type()
        .offering(
            count,
            model,
            DeviceClaims.RESOURCE,
            new GpuLayout(count - set.gpus(), 0, List.of(), List.of(), set));
  }

  private static Map<Integer, Long> consumption(
      Entry entry, Map<String, Integer> counters, List<Long> totals) {
    Map<Integer, Long> consumes = new TreeMap<>();
    entry
        .listed()
        .consumes()
        .forEach(
            (name, amount) -> {
              Long total = entry.pool().counters.get(name);
              if (total == null) {
                throw new InputException(
                    "the device %s consumes the counter %s, which its pool lacks"
                        .formatted(Text.quote(entry.listed().id()), Text.quote(name)));
              }
              int index =
                  counters.computeIfAbsent(entry.poolName() + "/" + name, first -> totals.size());
              if (index == totals.size()) {
                totals.add(total);
              }
              consumes.put(index, amount);
            });
    return consumes;
  }

  /** Devices are of one GPU if they name the same, or draw on the same set of counters. */
  private static Device.Part partOf(
      Entry entry, Map<String, Integer> gpus, Warnings.Sink warnings) {
    Device device = entry.listed().device();
    String set =
        entry.listed().consumes().keySet().stream().findFirst().orElse("").replaceFirst("/.*", "");
    String id =
        Tickets.firstOf(text(device, "parentUUID"), text(device, "uuid"), set, device.name());
    int gpu = gpus.computeIfAbsent(entry.poolName() + "/" + id, first -> gpus.size());
    MigProfile mig = MigProfile.of(text(device, "profile"));
    if (mig != null) {
      return new Device.Part(
          gpu, mig.computeSlices(), mig.slicesPerGpu(text(device, "productName")), "");
    }
    if (!WHOLE_TYPES.contains(text(device, "type"))) {
      warnings.warn(
          "devices of type " + Text.quote(text(device, "type")), "each is taken to be a whole GPU");
    }
    return new Device.Part(gpu, 1, 1, "");
  }

  private static String text(Device device, String attribute) {
    return device.attributes().get(device.driver() + "/" + attribute) instanceof String text
        ? text
        : "";
  }
}
