package org.gpusweep.model;

import java.io.Serializable;
import java.util.Map;

/**
 * What a node offers when it is empty.
 *
 * @param gpuCount its physical GPUs
 * @param gpuModel empty on a CPU node, or when the model is unknown
 * @param gpuResource the Kubernetes resource name of its GPUs, or several joined by {@code |};
 *     empty serves any vendor's pods
 * @param counters any other allocatable resource, by name
 */
public record NodeType(
    long cpuMilli,
    long memoryBytes,
    int gpuCount,
    String gpuModel,
    String gpuResource,
    int maxPods,
    Map<String, Long> counters,
    @Internal GpuLayout layout)
    implements Serializable {

  /** The most GPUs on one node. */
  public static final int MAX_GPUS = 4096;

  /** Use {@link #of}, which stays as it is when the record gains a component. */
  @Internal
  public NodeType {
    counters = PodShape.sorted(counters);
  }

  /** A node that offers each of its GPUs whole. */
  @Internal
  public NodeType(
      long cpuMilli,
      long memoryBytes,
      int gpuCount,
      String gpuModel,
      String gpuResource,
      int maxPods,
      Map<String, Long> counters) {
    this(
        cpuMilli, memoryBytes, gpuCount, gpuModel, gpuResource, maxPods, counters, GpuLayout.WHOLE);
  }

  /** A node with no limit on its pod count and no further resources. */
  public static NodeType of(long cpuMilli, long memoryBytes, int gpuCount, String gpuModel) {
    return new NodeType(cpuMilli, memoryBytes, gpuCount, gpuModel, "", Integer.MAX_VALUE, Map.of());
  }

  /** The same hardware, with other limits on what is only counted. */
  @Internal
  public NodeType with(int otherMaxPods, Map<String, Long> otherCounters) {
    return new NodeType(
        cpuMilli,
        memoryBytes,
        gpuCount,
        gpuModel,
        gpuResource,
        otherMaxPods,
        otherCounters,
        layout);
  }

  /** The same machine, offering so many GPUs in another way. */
  @Internal
  public NodeType offering(int count, String model, String resource, GpuLayout other) {
    return new NodeType(cpuMilli, memoryBytes, count, model, resource, maxPods, counters, other);
  }

  /** The GPU milli of all its devices. */
  public int capacityMilli() {
    return gpuCount * PodShape.WHOLE_GPU;
  }
}
