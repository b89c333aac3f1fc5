package org.gpusweep.study.simon;

import static java.util.Map.entry;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;

/** The rows of simon's two CSV snapshots, each starting with its header. Memory rounds down. */
public final class CsvSnapshots {
  private static final int USUAL_DEVICES = 8;

  /** The MiB that the driver reports on each of the models that simon knows. */
  private static final Map<String, Long> MODEL_MEMORY_MIB =
      Map.ofEntries(
          entry("P4", 7611L),
          entry("2080", 11_019L),
          entry("1080", 11_178L),
          entry("M40", 11_448L),
          entry("T4", 15_109L),
          entry("V100M16", 16_160L),
          entry("P100", 16_280L),
          entry("A10", 22_731L),
          entry("3090", 24_268L),
          entry("V100M32", 32_510L),
          entry("A100", 81_251L));

  private CsvSnapshots() {}

  /**
   * Devices past the eighth come after simon's last column, so that its columns keep their places.
   */
  public static void nodes(Moment moment, Consumer<List<?>> out) {
    int devices = moment.nodes().stream().mapToInt(each -> each.state().gpuCount()).max().orElse(0);
    List<String> header =
        new ArrayList<>(
            List.of(
                "name",
                "ip",
                "model",
                "cpu",
                "gpu",
                "memory_mib",
                "gpu_mem_mib_each",
                "num_pod",
                "cpu_milli_left",
                "memory_mib_left"));
    List<Integer> order = deviceOrder(devices);
    for (int device : order) {
      String suffix = device < 0 ? "" : "_" + device;
      header.addAll(List.of("gpu_milli_left" + suffix, "gpu_mem_mib_left" + suffix));
    }
    out.accept(header);
    for (Moment.Loaded each : moment.nodes()) {
      out.accept(nodeRow(each.node(), each.state(), order));
    }
  }

  /** The pods on nodes. As in simon, {@code gpu_milli} and {@code gpu_mem_*} are for each GPU. */
  public static void pods(Moment moment, Consumer<List<?>> out) {
    out.accept(
        List.of(
            "pod",
            "namespace",
            "ip",
            "cpu_milli",
            "memory_mib",
            "num_gpu",
            "gpu_index",
            "gpu_mem_ratio",
            "gpu_milli",
            "model",
            "gpu_mem_mib_each",
            "gpu_mem_mib",
            "gpu_type_req",
            "creation_time"));
    for (Moment.Placed placed : moment.placed()) {
      PodShape shape = placed.pod().shape();
      long memoryEach = memoryMib(placed.node());
      out.accept(
          List.of(
              placed.pod().name(),
              placed.pod().namespace(),
              ip(placed.node()),
              shape.cpuMilli(),
              shape.memoryBytes() >> 20,
              shape.gpuCount(),
              placed.gpuIndex(),
              shape.gpuMilli() / 10,
              shape.gpuMilli(),
              model(placed.node().type()),
              memoryEach,
              shape.gpuMilli() * memoryEach / PodShape.WHOLE_GPU,
              shape.gpuSpec().isEmpty() ? "<none>" : shape.gpuSpec(),
              PodManifests.creationTime(placed.pod())));
    }
  }

  /** The device of each pair of columns, with -1 for the node's total. */
  private static List<Integer> deviceOrder(int devices) {
    List<Integer> order = new ArrayList<>();
    for (int device = 0; device < Math.max(USUAL_DEVICES, devices); device++) {
      order.add(device);
    }
    order.add(USUAL_DEVICES, -1);
    return order;
  }

  private static List<Object> nodeRow(Node node, NodeState state, List<Integer> order) {
    NodeType type = node.type();
    long memoryEach = memoryMib(node);
    List<Object> row =
        new ArrayList<>(
            List.of(
                node.name(),
                ip(node),
                model(type),
                BigDecimal.valueOf(type.cpuMilli(), 3).stripTrailingZeros(),
                type.gpuCount(),
                type.memoryBytes() >> 20,
                memoryEach,
                state.pods(),
                state.freeCpuMilli(),
                state.freeMemoryBytes() >> 20));
    long memoryLeft = 0;
    for (int device = 0; device < state.gpuCount(); device++) {
      memoryLeft += state.freeMilli(device) * memoryEach / PodShape.WHOLE_GPU;
    }
    for (int device : order) {
      if (device < 0) {
        row.addAll(List.of(state.idleMilli(), memoryLeft));
      } else {
        int free = device < state.gpuCount() ? state.freeMilli(device) : 0;
        row.addAll(List.of(free, free * memoryEach / PodShape.WHOLE_GPU));
      }
    }
    return row;
  }

  /** By the model, else by the label of NVIDIA's feature discovery, else 0. */
  private static long memoryMib(Node node) {
    String labelled = node.labels().getOrDefault("nvidia.com/gpu.memory", "");
    return MODEL_MEMORY_MIB.getOrDefault(
        node.type().gpuModel(), labelled.matches("[0-9]{1,9}") ? Long.parseLong(labelled) : 0);
  }

  private static String ip(Node node) {
    return node.labels().getOrDefault("node-ip", "");
  }

  private static String model(NodeType type) {
    return type.gpuCount() == 0 && type.gpuModel().isEmpty() ? "CPU" : type.gpuModel();
  }
}
