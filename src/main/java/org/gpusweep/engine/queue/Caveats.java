package org.gpusweep.engine.queue;

import java.util.List;
import java.util.function.Supplier;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.model.Pod;

/** Warns where Kubernetes would have treated a batch of pods differently. */
public final class Caveats {
  private Caveats() {}

  /** For a pass without a clock, to which inflation adds copies. */
  static void warnOfQuotas(List<Pod> originals, Run run) {
    // A trace's pods have no namespace, and so no quota.
    if (originals.stream()
        .takeWhile(pod -> !pod.namespace().isEmpty())
        .anyMatch(pod -> !pod.spec().rules().control().charges().isEmpty())) {
      run.warn("inflation: ResourceQuotas do not limit the copies that it adds");
    }
  }

  /** Where nothing preempts, names the first unplaced pod that outranks one of the placed. */
  public static void warnOfPreemption(
      Supplier<List<Pod>> unplaced, List<Placement> placed, Run run) {
    if (run.remedy() != null || !run.priorities().differ()) {
      return;
    }
    int lowestPlacedPriority = Integer.MAX_VALUE;
    for (Placement placement : placed) {
      lowestPlacedPriority = Math.min(lowestPlacedPriority, placement.pod().spec().priority());
    }
    for (Pod pod : unplaced.get()) {
      if (pod.spec().priority() > lowestPlacedPriority) {
        run.warn(
            "without preemption: priority, pod "
                + pod.name()
                + " stays unplaced although it outranks a placed pod");
        return;
      }
    }
  }
}
