package org.gpusweep.engine.features.phases;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.engine.core.Remedy;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;

/** Draws the copies of a workload's pods that probe the room left on a cluster. */
final class Clones {
  private Clones() {}

  /** A phase in which clones arrive and are withdrawn again, if the settings ask for any. */
  static void probe(
      String phase, List<Pod> demand, Settings settings, Scenario scenario, Ledger ledger) {
    if (!PhaseKeys.probes(settings)) {
      return;
    }
    Run run = ledger.run;
    List<Pod> clones = draw(demand, settings.get(PhaseKeys.CLONE_RATIO), scenario, run.random());
    if (clones.isEmpty()) {
      run.warn(
          "clone_ratio: no clone was drawn, as the first pass's pods leave the cluster no CPU or"
              + " no GPU to ask for");
    }
    // Clones measure the room that is free, so they preempt nobody.
    Remedy remedy = run.remedy();
    run.remedyWith(null);
    ledger.schedule(phase, "", clones).stream()
        .filter(Task::isPlaced)
        .forEach(task -> run.stop(task, Cause.WITHDRAWN));
    run.remedyWith(remedy);
  }

  /** In doubles, as simon computes it: 180 pods at 1.1 give 19 and not 18. */
  static double wanted(int pods, double ratio) {
    return Math.ceil(pods * ratio) - pods;
  }

  /**
   * The batch ends early at the first clone that would take the requests of the first pass and the
   * batch together past the cluster's CPU or GPUs.
   *
   * @param originals sorted by name
   */
  private static List<Pod> draw(
      List<Pod> originals, double ratio, Scenario scenario, GoRandom random) {
    long cpuLeft = 0;
    long gpuLeft = 0;
    for (Node node : scenario.nodes()) {
      cpuLeft += node.type().cpuMilli();
      gpuLeft += node.type().capacityMilli();
    }
    for (List<Pod> pods : List.of(scenario.residents(), scenario.daemons(), scenario.arrivals())) {
      for (Pod pod : pods) {
        cpuLeft -= pod.shape().cpuMilli();
        gpuLeft -= pod.shape().demandMilli();
      }
    }
    List<Pod> clones = new ArrayList<>();
    for (double wanted = wanted(originals.size(), ratio); clones.size() < wanted; ) {
      Pod original = originals.get(random.below(originals.size()));
      cpuLeft -= original.shape().cpuMilli();
      gpuLeft -= original.shape().demandMilli();
      if (cpuLeft < 0 || gpuLeft < 0) {
        break;
      }
      clones.add(original.copy(original.name() + "-clone-" + clones.size()));
    }
    return clones;
  }
}
