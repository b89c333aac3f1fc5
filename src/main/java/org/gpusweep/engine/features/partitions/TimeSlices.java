package org.gpusweep.engine.features.partitions;

import java.util.List;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.NodeType;

/** Offers each GPU, or each MIG instance, as another number of replicas. */
final class TimeSlices {
  private TimeSlices() {}

  /** The most replicas that any of the node's resources has. */
  static int of(NodeType type) {
    return type.layout().parts().stream().mapToInt(part -> replicasOf(part, type)).max().orElse(1);
  }

  /** Where only some of the node's resources have replicas, the others are left as they are. */
  static NodeType on(NodeType type, int count) {
    GpuLayout old = type.layout();
    String resource = type.gpuResource().isEmpty() ? MigLayout.WHOLE : type.gpuResource();
    List<GpuLayout.Part> given =
        old.parts().isEmpty()
            ? List.of(
                new GpuLayout.Part(resource, type.gpuCount() - old.downGpus(), 0, 1, 1, false))
            : old.parts();
    List<GpuLayout.Part> parts =
        given.stream()
            .map(
                part ->
                    of(type) > 1 && replicasOf(part, type) == 1
                        ? part
                        : sliced(part, replicasOf(part, type), count))
            .toList();
    return type.offering(
        type.gpuCount(),
        type.gpuModel(),
        type.gpuResource(),
        new GpuLayout(old.downGpus(), old.memoryMib(), parts, List.of(), old.devices()));
  }

  private static GpuLayout.Part sliced(GpuLayout.Part part, int replicas, int count) {
    int offered = part.offered() / replicas;
    int all = (part.offered() + part.down()) / replicas;
    return new GpuLayout.Part(
        part.resource(),
        offered * count,
        (all - offered) * count,
        part.slices(),
        part.slicesPerGpu() / replicas * count,
        part.mig());
  }

  /** A GPU under MIG has seven slices, or four. */
  private static int replicasOf(GpuLayout.Part part, NodeType type) {
    if (!part.mig()) {
      return part.slicesPerGpu();
    }
    int likely = part.slicesPerGpu() % 7 == 0 ? 7 : 4;
    return Math.max(
        1,
        part.slicesPerGpu()
            / MigModel.of(type).stream().map(MigModel::slices).findAny().orElse(likely));
  }
}
