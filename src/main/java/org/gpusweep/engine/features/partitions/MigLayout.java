package org.gpusweep.engine.features.partitions;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.gpusweep.model.Device;
import org.gpusweep.model.DeviceSet;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;

/**
 * How each GPU of a node is partitioned.
 *
 * @param dynamic whether an instance is made when a pod asks for it
 * @param instances by profile; with none, a GPU stays whole
 */
record MigLayout(boolean dynamic, Map<String, Integer> instances) implements Serializable {
  static final String WHOLE = "nvidia.com/gpu";
  private static final String SHARED = ".shared";
  private static final Pattern TERM =
      Pattern.compile("(?:([1-9]\\d?) ?[x*] ?)?(\\dg\\.\\d{1,3}gb)([.+]me)?");

  static MigLayout parse(String given) {
    String text = given.strip().toLowerCase(Locale.ROOT);
    Map<String, Integer> instances = new TreeMap<>();
    for (String term :
        text.equals("whole") || text.equals("dynamic")
            ? new String[0]
            : text.split("\\+(?!me)", -1)) {
      Matcher parts = TERM.matcher(term.strip());
      if (!parts.matches()) {
        throw new InputException(
            "expected whole, dynamic, or instances such as 2x1g.10gb+2g.20gb+3g.40gb, not "
                + Names.quote(given));
      }
      instances.merge(
          parts.group(2) + (parts.group(3) == null ? "" : "+me"),
          parts.group(1) == null ? 1 : Integer.parseInt(parts.group(1)),
          Integer::sum);
    }
    return new MigLayout(text.equals("dynamic"), instances);
  }

  /** The node's type under this layout. It keeps its time slices, and GPUs that are down. */
  NodeType on(Node node) {
    NodeType type = node.type();
    int down = (int) Math.ceil(type.layout().downMilli() / 1000.0 - 1e-3);
    int gpus = type.gpuCount() - down;
    MigModel model = modelOf(node);
    List<GpuLayout.Part> parts = new ArrayList<>();
    // Under the single strategy, equal instances go by the name of whole GPUs.
    boolean single =
        instances.size() == 1
            && type.layout().parts().stream()
                .anyMatch(part -> part.mig() && part.resource().startsWith(WHOLE));
    String suffix =
        type.layout().parts().stream().anyMatch(part -> part.resource().endsWith(SHARED))
            ? SHARED
            : "";
    for (MigModel.Size size : model.sizes()) {
      if (instances.containsKey(size.name())) {
        parts.add(
            new GpuLayout.Part(
                (single ? WHOLE : size.resource()) + suffix,
                gpus * instances.get(size.name()),
                0,
                size.slices(),
                model.slices(),
                true));
      }
    }
    DeviceSet devices = dynamic ? everyPlace(model, gpus) : type.layout().devices();
    String resource =
        parts.isEmpty()
            ? WHOLE + suffix
            : parts.stream().map(GpuLayout.Part::resource).collect(Collectors.joining("|"));
    NodeType divided =
        type.offering(
            type.gpuCount(),
            type.gpuModel(),
            type.gpuResource().isEmpty() ? "" : resource,
            new GpuLayout(down, type.layout().memoryMib(), parts, List.of(), devices));
    return TimeSlices.of(type) > 1 ? TimeSlices.on(divided, TimeSlices.of(type)) : divided;
  }

  private MigModel modelOf(Node node) {
    List<MigModel> models = MigModel.of(node.type());
    String start = "mig.layout: node " + node.name();
    if (models.isEmpty()) {
      throw new InputException(
          start
              + " has the model "
              + Names.quote(node.type().gpuModel())
              + ", and MIG is known only for "
              + MigModel.families()
              + "; choose nodes with mig.nodes");
    }
    // A trace's pods ask for shares, so the names of the profiles are all the same to them.
    if (dynamic && models.size() > 1 && !node.type().gpuResource().isEmpty()) {
      throw new InputException(
          start
              + " may have an "
              + models.get(0)
              + " or an "
              + models.get(1)
              + "; give it the label nvidia.com/gpu.memory");
    }
    if (dynamic && !node.type().layout().devices().devices().isEmpty()) {
      throw new InputException(
          start + " has ResourceSlices, so dynamic partitioning belongs in those");
    }
    if (dynamic && TimeSlices.of(node.type()) > 1) {
      throw new InputException(start + " has time slices, which dynamic partitioning cannot keep");
    }
    MigModel likeliest =
        models.stream()
            .min(
                Comparator.comparing((MigModel model) -> model.objection(instances) != null)
                    .thenComparing(
                        model ->
                            instances.keySet().stream()
                                .anyMatch(name -> model.named(name) == null)))
            .orElseThrow();
    String objection = likeliest.objection(instances);
    if (objection != null) {
      throw new InputException(
          start + " cannot have " + this + " on its " + likeliest + ": " + objection);
    }
    return likeliest;
  }

  /** Each GPU whole, and then every instance at every place, from the first slot up. */
  private static DeviceSet everyPlace(MigModel model, int gpus) {
    int counters = Integer.numberOfTrailingZeros(MigModel.Size.MEDIA) + 1;
    List<Device> devices = new ArrayList<>();
    for (int gpu = 0; gpu < gpus; gpu++) {
      devices.add(
          device(
              "gpu-" + gpu,
              new Device.Part(gpu, 1, 1, WHOLE),
              2 * MigModel.Size.MEDIA - 1,
              gpu * counters));
      for (MigModel.Size size : model.sizes()) {
        for (int place : size.places()) {
          String name =
              "gpu-" + gpu + "-mig-" + size.name() + "-" + Integer.numberOfTrailingZeros(place);
          devices.add(
              device(
                  name,
                  new Device.Part(gpu, size.slices(), model.slices(), size.resource()),
                  place,
                  gpu * counters));
        }
      }
    }
    return new DeviceSet(devices, Collections.nCopies(gpus * counters, 1L), Set.of());
  }

  private static Device device(String name, Device.Part part, int slots, int firstCounter) {
    Map<Integer, Long> consumes = new HashMap<>();
    for (int rest = slots; rest != 0; rest &= rest - 1) {
      consumes.put(firstCounter + Integer.numberOfTrailingZeros(rest), 1L);
    }
    return new Device(name, "", Map.of(), Map.of(), part, consumes);
  }

  @Override
  public String toString() {
    if (instances.isEmpty()) {
      return dynamic ? "dynamic" : "whole";
    }
    return instances.entrySet().stream()
        .map(entry -> (entry.getValue() > 1 ? entry.getValue() + "x" : "") + entry.getKey())
        .collect(Collectors.joining("+"));
  }
}
