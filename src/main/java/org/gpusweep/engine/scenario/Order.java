package org.gpusweep.engine.scenario;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;

/** The order in which a workload's pods arrive. */
public enum Order {
  /** Higher priority first, then by creation time with untimed pods last, then by name. */
  GIVEN,
  SHUFFLED;

  List<Pod> arrange(List<Pod> byName, GoRandom random) {
    List<Pod> pods = new ArrayList<>(byName);
    if (this == GIVEN) {
      pods.sort(
          Comparator.comparingLong((Pod pod) -> -(long) pod.spec().priority())
              .thenComparing(pod -> pod.times().creationMs() == PodTimes.UNKNOWN)
              .thenComparingLong(pod -> pod.times().creationMs()));
    } else {
      for (int i = pods.size() - 1; i > 0; i--) {
        Collections.swap(pods, i, random.pick(i + 1));
      }
    }
    return pods;
  }
}
