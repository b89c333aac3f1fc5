package org.gpusweep.model;

import java.io.Serializable;
import java.util.Map;

/**
 * A GPU request as the pod wrote it, where its physical size depends on the node. One {@code
 * nvidia.com/gpu} is a GPU on one node and a quarter of a GPU on the next.
 *
 * @param count units of the pod's resource, or distinct devices
 * @param milliEach of each; 1000 asks for whole units
 * @param memoryMib on each device, in place of the milli; 0 if none is named
 * @param corePercent of each card's cores
 * @param needsCards whether only a node that lists its {@link GpuLayout.Card cards} can serve it
 * @param further units of other resources that are GPUs too, such as a second MIG profile
 */
@Internal
public record GpuNeed(
    int count,
    int milliEach,
    int memoryMib,
    int corePercent,
    boolean needsCards,
    Map<String, Long> further)
    implements Serializable {

  public GpuNeed {
    further = PodShape.sorted(further);
  }

  /** A request for one resource. */
  public GpuNeed(int count, int milliEach, int memoryMib, int corePercent, boolean needsCards) {
    this(count, milliEach, memoryMib, corePercent, needsCards, Map.of());
  }

  public static GpuNeed of(int count, int milliEach) {
    return new GpuNeed(count, milliEach, 0, 0, false);
  }

  /** Whether it asks for whole units and nothing else. */
  public boolean isUnits() {
    return milliEach == PodShape.WHOLE_GPU && memoryMib == 0 && !needsCards;
  }

  /**
   * The milli on each device of this size, which is above 1000 if the device is too small. As in
   * KAI Scheduler, the size is rounded down to 100 MiB and the share up to a percent. A device of
   * unknown size is taken whole.
   */
  int milliOn(int deviceMib) {
    int size = deviceMib - deviceMib % 100;
    if (memoryMib == 0 || size == 0) {
      return milliEach;
    }
    return 10 * (int) Math.min(101, (100L * memoryMib + size - 1) / size);
  }
}
