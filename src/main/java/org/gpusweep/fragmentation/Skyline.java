package org.gpusweep.fragmentation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.model.Internal;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * The smallest pods of a workload: those that no other undercuts in both CPU and GPU. Idle GPU that
 * not even one of them can reach is stranded, however rare that pod is.
 */
@Internal
public final class Skyline {
  private static final Comparator<PodShape> SMALLEST_FIRST =
      Comparator.comparingLong(PodShape::scoredCpuMilli).thenComparingInt(PodShape::gpuMilli);

  private final List<PodShape> kept = new ArrayList<>();

  /** Of shapes that are equal in CPU and milli for each GPU, the first one given counts. */
  public Skyline(Collection<PodShape> shapes) {
    List<PodShape> sorted = new ArrayList<>(shapes);
    sorted.sort(SMALLEST_FIRST);
    int leastMilli = Integer.MAX_VALUE;
    for (PodShape shape : sorted) {
      if (shape.gpuMilli() < leastMilli) {
        kept.add(shape);
        leastMilli = shape.gpuMilli();
      }
    }
  }

  /** All of the node's idle milli if no kept pod finds its CPU and devices there, else 0. */
  public int of(NodeState node) {
    for (int i = 0; i < kept.size() && node.idleMilli() > 0; i++) {
      PodShape pod = kept.get(i);
      if (pod.scoredCpuMilli() <= node.freeCpuMilli()
          && node.hasDevicesFor(pod.gpuCount(), pod.gpuMilli())) {
        return 0;
      }
    }
    return node.idleMilli();
  }
}
