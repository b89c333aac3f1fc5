package org.gpusweep.engine.core;

import java.util.List;
import org.gpusweep.model.Pod;

/**
 * A run's totals at one moment. Resident pods are in them, but are not arrivals.
 *
 * @param unplaced the arrivals that were given up, in order
 * @param arrivedMilli the GPU demand of resident pods and all arrivals
 * @param capacityMilli with an autoscaler, the most that there has been
 */
public record Outcome(
    long podsArrived,
    List<Pod> unplaced,
    long arrivedMilli,
    long capacityMilli,
    long allocatedMilli,
    double fragmentedMilli,
    long cpuAllocatedMilli) {
  public long podsPlaced() {
    return podsArrived - unplaced.size();
  }

  public long podsUnplaced() {
    return unplaced.size();
  }

  /** Of capacity; 0 on a cluster without GPUs. */
  public double allocatedPct() {
    return capacityMilli == 0 ? 0 : 100.0 * allocatedMilli / capacityMilli;
  }

  /** Of capacity; 0 on a cluster without GPUs. */
  public double fragmentedPct() {
    return capacityMilli == 0 ? 0 : 100 * fragmentedMilli / capacityMilli;
  }
}
