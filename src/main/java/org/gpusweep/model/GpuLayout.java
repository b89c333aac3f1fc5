package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/**
 * How a node offers its physical GPUs. With neither parts nor cards, each is one unit of the node's
 * resource.
 *
 * @param downGpus whole GPUs that the node has but does not offer, beside what parts and cards say
 * @param memoryMib of one GPU; 0 if it is not known
 * @param parts what the scheduler sees only as counts, such as replicas and MIG instances
 * @param cards one for each GPU that HAMi or Volcano shares out by memory and cores
 * @param devices what it gives to claims, which may be its GPUs
 */
@Internal
public record GpuLayout(
    int downGpus, int memoryMib, List<Part> parts, List<Card> cards, DeviceSet devices)
    implements Serializable {
  public static final GpuLayout WHOLE = new GpuLayout(0, 0, List.of(), List.of());

  /**
   * A resource of which each unit is {@code slices / slicesPerGpu} of a GPU.
   *
   * @param offered the units that are allocatable
   * @param down the further units that are only in the node's capacity
   * @param mig whether units are instances, which cannot be joined into a larger share
   */
  public record Part(
      String resource, int offered, int down, int slices, int slicesPerGpu, boolean mig)
      implements Serializable {
    public double gpus(long units) {
      return (double) units * slices / slicesPerGpu;
    }
  }

  /** A GPU with the most users, memory and percent of its cores that may be given out. */
  public record Card(int users, int memoryMib, int corePercent, boolean healthy)
      implements Serializable {}

  public GpuLayout {
    parts = List.copyOf(parts);
    cards = List.copyOf(cards);
  }

  /** Of a node that has no devices to claim. */
  public GpuLayout(int downGpus, int memoryMib, List<Part> parts, List<Card> cards) {
    this(downGpus, memoryMib, parts, cards, DeviceSet.NONE);
  }

  /** Whether a unit of the node's resource is anything other than one whole GPU. */
  public boolean isShared() {
    return !parts.isEmpty() || !cards.isEmpty() || devices.gpus() > 0;
  }

  /** The GPU milli that the node has, but that is not healthy. */
  public int downMilli() {
    double gpus = downGpus + cards.stream().filter(card -> !card.healthy()).count();
    gpus += devices.withheldGpus();
    for (Part part : parts) {
      gpus += part.gpus(part.down());
    }
    return (int) Math.round(gpus * PodShape.WHOLE_GPU);
  }

  boolean hasPart(String resource) {
    for (Part part : parts) {
      if (part.resource().equals(resource)) {
        return true;
      }
    }
    return devices.offers(resource);
  }
}
