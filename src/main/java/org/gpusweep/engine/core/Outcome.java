package org.gpusweep.engine.core;

import java.util.List;
import org.gpusweep.model.Pod;

/**
 * How a run's first pass ended. Resident pods are in the totals, but are not arrivals.
 *
 * @param unplaced the arrivals that were never placed, in order
 * @param arrivedMilli the GPU demand of resident pods and all arrivals
 */
public record Outcome(
    long podsArrived,
    List<Pod> unplaced,
    long arrivedMilli,
    long capacityMilli,
    long allocatedMilli,
    double fragmentedMilli,
    long cpuAllocatedMilli,
    List<Curve.Point> curve) {

  /** An outcome with the cluster's totals as they now are. */
  public static Outcome of(
      LiveCluster cluster,
      long podsArrived,
      List<Pod> unplaced,
      long arrivedMilli,
      List<Curve.Point> curve) {
    return new Outcome(
        podsArrived,
        unplaced,
        arrivedMilli,
        cluster.capacityMilli(),
        cluster.allocatedMilli(),
        cluster.fragmentedMilli(),
        cluster.cpuAllocatedMilli(),
        curve);
  }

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
