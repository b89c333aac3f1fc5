package org.gpusweep.phases;

import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.model.NodeState;
import org.gpusweep.replay.LiveCluster;

/** The cluster at the end of a phase. */
public record PhaseTotals(
    String phase,
    long podsPlaced,
    long podsUnplaced,
    long cpuAllocatedMilli,
    long memoryAllocatedBytes,
    long gpusInUse,
    long allocatedMilli,
    FragmentationClasses classes) {

  static PhaseTotals of(String phase, long podsPlaced, long podsUnplaced, LiveCluster cluster) {
    long memory = 0;
    long gpusInUse = 0;
    FragmentationClasses classes = FragmentationClasses.ZERO;
    for (int node = 0; node < cluster.nodes().size(); node++) {
      NodeState state = cluster.state(node);
      memory += state.usedMemoryBytes();
      gpusInUse += state.gpuCount() - state.freeGpus();
      classes = classes.plus(FragmentationClasses.of(cluster.context().typicalPods(), state));
    }
    return new PhaseTotals(
        phase,
        podsPlaced,
        podsUnplaced,
        cluster.cpuAllocatedMilli(),
        memory,
        gpusInUse,
        cluster.allocatedMilli(),
        classes);
  }
}
