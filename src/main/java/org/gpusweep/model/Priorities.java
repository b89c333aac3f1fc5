package org.gpusweep.model;

import java.io.Serializable;
import java.util.IntSummaryStatistics;
import java.util.List;

/** The range of some pods' priorities. */
@Internal
public record Priorities(int lowest, int highest) implements Serializable {
  /** That of no pods. */
  public static final Priorities NONE = new Priorities(Integer.MAX_VALUE, Integer.MIN_VALUE);

  public static Priorities of(List<Pod> pods) {
    IntSummaryStatistics all =
        pods.stream().mapToInt(pod -> pod.spec().priority()).summaryStatistics();
    return new Priorities(all.getMin(), all.getMax());
  }

  public Priorities and(Priorities other) {
    return new Priorities(Math.min(lowest, other.lowest), Math.max(highest, other.highest));
  }

  /** Whether any of the pods outranks another. */
  public boolean differ() {
    return lowest < highest;
  }
}
