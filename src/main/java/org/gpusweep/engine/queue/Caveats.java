package org.gpusweep.engine.queue;

import java.util.List;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.model.Pod;

/** Warns where Kubernetes would have treated a batch of pods differently. */
public final class Caveats {
  private Caveats() {}

  /** For pods that were placed one by one. */
  public static void warnOfGangs(List<Pod> pods, Run run) {
    for (Pod pod : pods) {
      if (!pod.spec().gang().name().isEmpty()) {
        run.warn(
            "gangs are bound all at once only with replay: queued; here their pods are placed one"
                + " by one");
        return;
      }
    }
  }

  /** Names the first unplaced pod that outranks one of the placed. */
  public static void warnOfPreemption(List<Pod> unplaced, List<Placement> placed, Run run) {
    int lowestPlacedPriority = Integer.MAX_VALUE;
    for (Placement placement : placed) {
      lowestPlacedPriority = Math.min(lowestPlacedPriority, placement.pod().spec().priority());
    }
    for (Pod pod : unplaced) {
      if (pod.spec().priority() > lowestPlacedPriority) {
        run.warn(
            "preemption is not modelled: pod "
                + pod.name()
                + " stays unplaced although it outranks a placed pod");
        return;
      }
    }
  }
}
