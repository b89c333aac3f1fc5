package org.gpusweep.engine.features.phases;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Replay;
import org.gpusweep.fragmentation.FinalWaste;
import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.fragmentation.Skyline;
import org.gpusweep.model.NodeState;

/** Measures the cluster at the end of each phase, against the demand that is expected by then. */
final class Ledger {
  private final Replay replay;
  private final boolean finalWaste;
  private final List<PhaseTotals> totals = new ArrayList<>();

  Ledger(Replay replay, boolean finalWaste) {
    this.replay = replay;
    this.finalWaste = finalWaste;
  }

  void close(String phase, String app, long placed, long unplaced, long evicted) {
    LiveCluster cluster = replay.cluster();
    ClassMeter meter = new ClassMeter(cluster.context().typicalPods());
    Skyline skyline = new Skyline(cluster.context().mix().keySet());
    long memory = 0;
    long gpusInUse = 0;
    long stranded = 0;
    FragmentationClasses classes = FragmentationClasses.ZERO;
    for (int node = 0; node < cluster.nodes().size(); node++) {
      NodeState state = cluster.state(node);
      memory += state.usedMemoryBytes();
      gpusInUse += state.gpuCount() - state.freeGpus();
      if (state.idleMilli() > 0) {
        stranded += skyline.of(state);
        classes = classes.plus(meter.of(state));
      }
    }
    totals.add(
        new PhaseTotals(
            totals.size(),
            phase,
            app,
            placed,
            unplaced,
            evicted,
            cluster.placements().size(),
            cluster.cpuAllocatedMilli(),
            memory,
            gpusInUse,
            cluster.capacityMilli(),
            cluster.allocatedMilli(),
            classes,
            stranded,
            finalWaste ? finalWasteMilli(cluster) : null));
    replay.observer().finished(phase, cluster);
  }

  List<PhaseTotals> totals() {
    return List.copyOf(totals);
  }

  private double finalWasteMilli(LiveCluster cluster) {
    FinalWaste waste = new FinalWaste(cluster.context().typicalPods());
    double sum = 0;
    for (int node = 0; node < cluster.nodes().size(); node++) {
      sum += waste.of(cluster.state(node));
    }
    if (!waste.complete()) {
      replay.warn(
          "final_waste: the search of some nodes reached its limit, so the value is too low");
    }
    return sum;
  }
}
