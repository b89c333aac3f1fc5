package org.gpusweep.engine.features.phases;

import org.gpusweep.fragmentation.FragmentationClasses;
import org.jspecify.annotations.Nullable;

/**
 * What one phase did, and the cluster at its end.
 *
 * @param index its place in the run; 0 for the first pass
 * @param app empty unless the phase deployed an app
 * @param podsPlaced of the pods that arrived in this phase
 * @param podsUnplaced of the pods that arrived in this phase
 * @param podsRunning all pods on nodes, whenever they came
 * @param gpusInUse devices that hold any pod
 * @param finalWasteMilli null unless it was asked for
 */
public record PhaseTotals(
    int index,
    String phase,
    String app,
    long podsPlaced,
    long podsUnplaced,
    long podsEvicted,
    long podsRunning,
    long cpuAllocatedMilli,
    long memoryAllocatedBytes,
    long gpusInUse,
    long capacityMilli,
    long allocatedMilli,
    FragmentationClasses classes,
    long skylineMilli,
    @Nullable Double finalWasteMilli) {

  /** Of capacity; 0 on a cluster without GPUs. */
  public double allocatedPct() {
    return capacityMilli == 0 ? 0 : 100.0 * allocatedMilli / capacityMilli;
  }

  /** Of capacity; 0 on a cluster without GPUs. */
  public double fragmentedPct() {
    return capacityMilli == 0 ? 0 : 100 * classes.fragmentedMilli() / capacityMilli;
  }
}
