package org.gpusweep.engine.features.phases;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.queue.DroppingQueue;
import org.gpusweep.engine.scenario.ListArrivals;
import org.gpusweep.fragmentation.FinalWaste;
import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.fragmentation.Skyline;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;

/**
 * Plays phases, and measures the cluster at the end of each against the demand that is expected by
 * then.
 */
final class Ledger {
  final Run run;
  private final boolean finalWaste;
  private final List<PhaseTotals> totals = new ArrayList<>();

  Ledger(Run run, boolean finalWaste) {
    this.run = run;
    this.finalWaste = finalWaste;
    run.result().put(PhaseTables.PHASES, totals);
  }

  /** A whole phase in which these pods arrive. */
  List<Task> schedule(String phase, String app, List<Pod> pods) {
    run.begin(phase);
    List<Task> tasks = play(pods, pods);
    long placed = tasks.stream().filter(Task::isPlaced).count();
    close(app, placed, pods.size() - placed, 0);
    return tasks;
  }

  /** An evicted pod goes back by itself, whatever its gang. */
  Task playAlone(Pod pod) {
    return play(List.of(pod), List.of()).get(0);
  }

  private List<Task> play(List<Pod> pods, List<Pod> inGangs) {
    ListArrivals arrivals = new ListArrivals(pods);
    run.play(arrivals, new DroppingQueue(run, inGangs, false));
    return arrivals.tasks();
  }

  void close(String app, long placed, long unplaced, long evicted) {
    LiveCluster cluster = run.cluster();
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
            run.phase(),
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
    run.tell(listener -> listener.finished(run.phase(), cluster));
  }

  private double finalWasteMilli(LiveCluster cluster) {
    FinalWaste waste = new FinalWaste(cluster.context().typicalPods());
    double sum = 0;
    for (int node = 0; node < cluster.nodes().size(); node++) {
      sum += waste.of(cluster.state(node));
    }
    if (!waste.complete()) {
      run.warn("final_waste: the search of some nodes reached its limit, so the value is too low");
    }
    return sum;
  }
}
