package org.gpusweep.engine.features.autoscale;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;

/**
 * Which nodes are on, have idle GPUs, and are little used. It reads only those that have changed.
 */
final class Utilization {
  final BitSet on = new BitSet();
  final BitSet withIdleGpus = new BitSet();

  /** The bought nodes whose utilisation is at most the threshold. */
  final BitSet light = new BitSet();

  /** Those of them that hold only DaemonSet pods. */
  final BitSet empty = new BitSet();

  private final LiveCluster cluster;
  private final double threshold;
  private long seen;

  Utilization(LiveCluster cluster, double threshold) {
    this.cluster = cluster;
    this.threshold = threshold;
    IntStream.range(0, cluster.presence().own()).forEach(this::read);
    seen = cluster.scheduler().changes();
  }

  void refresh() {
    cluster.scheduler().changedSince(seen, this::read);
    seen = cluster.scheduler().changes();
  }

  private void read(int node) {
    on.set(node, cluster.isOn(node));
    withIdleGpus.set(node, cluster.state(node).idleMilli() > 0);
    boolean bought = node >= cluster.presence().own() && cluster.isOn(node);
    long gpuMilli = 0;
    long cpuMilli = 0;
    long memoryBytes = 0;
    boolean hasPods = false;
    for (Placement placement : bought ? cluster.placementsOn(node) : List.<Placement>of()) {
      Pod pod = placement.pod();
      hasPods |= pod.isOrdinary();
      if (!Pending.isExpendable(pod)) {
        gpuMilli += placement.task().heldMilli();
        cpuMilli += pod.shape().cpuMilli();
        memoryBytes += pod.shape().memoryBytes();
      }
    }
    NodeType type = cluster.nodes().get(node).type();
    boolean low =
        type.gpuCount() > 0
            ? isLow(gpuMilli, type.capacityMilli())
            : isLow(cpuMilli, type.cpuMilli()) && isLow(memoryBytes, type.memoryBytes());
    light.set(node, bought && low);
    empty.set(node, bought && low && !hasPods);
  }

  private boolean isLow(long used, long capacity) {
    return used == 0 || (double) used / capacity <= threshold;
  }
}
