package org.gpusweep.engine.features.partitions;

import java.util.List;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.NodeType;

/** Offers each GPU, or each MIG instance, as another number of replicas. */
final class TimeSlices {
  private TimeSlices() {}

  static boolean areOn(NodeType type) {
    return type.layout().parts().stream().anyMatch(part -> replicasOf(part) > 1);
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
            .map(part -> areOn(type) && replicasOf(part) == 1 ? part : sliced(part, count))
            .toList();
    GpuLayout.Part only = parts.get(0);
    GpuLayout layout =
        parts.size() == 1 && only.slicesPerGpu() == 1 && only.resource().equals(resource)
            ? new GpuLayout(
                type.gpuCount() - only.offered(),
                old.memoryMib(),
                List.of(),
                List.of(),
                old.devices())
            : new GpuLayout(old.downGpus(), old.memoryMib(), parts, List.of(), old.devices());
    return type.offering(type.gpuCount(), type.gpuModel(), type.gpuResource(), layout);
  }

  private static GpuLayout.Part sliced(GpuLayout.Part part, int count) {
    int replicas = replicasOf(part);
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
  private static int replicasOf(GpuLayout.Part part) {
    int slices = !part.mig() ? 1 : part.slicesPerGpu() % 7 == 0 ? 7 : 4;
    return Math.max(1, part.slicesPerGpu() / slices);
  }
}
