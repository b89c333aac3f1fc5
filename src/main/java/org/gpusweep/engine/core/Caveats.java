package org.gpusweep.engine.core;

import java.util.List;
import org.gpusweep.model.Pod;

/** Warns where Kubernetes would have treated a batch of pods differently. */
public final class Caveats {
  private Caveats() {}

  /** For pods that were placed one by one. */
  public static void warnOfGangs(List<Pod> pods, Replay replay) {
    for (Pod pod : pods) {
      if (!pod.spec().gang().name().isEmpty()) {
        replay.warn(
            "gangs are bound all at once only with replay: queued; here their pods are placed one"
                + " by one");
        return;
      }
    }
  }

  /** Names the first unplaced pod that outranks one of the placed. */
  public static void warnOfPreemption(List<Pod> unplaced, List<Placement> placed, Replay replay) {
    int lowestPlacedPriority = Integer.MAX_VALUE;
    for (Placement placement : placed) {
      lowestPlacedPriority = Math.min(lowestPlacedPriority, placement.pod().spec().priority());
    }
    for (Pod pod : unplaced) {
      if (pod.spec().priority() > lowestPlacedPriority) {
        replay.warn(
            "preemption is not modelled: pod "
                + pod.name()
                + " stays unplaced although it outranks a placed pod");
        return;
      }
    }
  }
}
