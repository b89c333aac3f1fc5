package org.gpusweep.engine.features.placements;

import java.util.List;
import org.gpusweep.model.Pod;

/**
 * One thing that happened to a pod, with the cluster's totals after it.
 *
 * @param seq its place in the run, from 0
 * @param timeMs from the start of the run; -1 without a clock
 * @param node the node's name; empty if the pod has none
 * @param reason why an arriving pod was not placed, or for whom a pod was preempted; otherwise
 *     empty
 */
public record Event(
    int seq,
    long timeMs,
    String phase,
    Kind kind,
    Pod pod,
    String node,
    List<Integer> devices,
    long allocatedMilli,
    double fragmentedMilli,
    String reason) {

  /** How the reason of a victim starts. The name of the preemptor follows. */
  public static final String PREEMPTED_BY = "preempted by ";

  /** In lower case, these are the words of the {@code placements} table. */
  public enum Kind {
    RESIDENT,
    ARRIVE,
    LEAVE,
    EVICT,
    FAIL,
    PREEMPT
  }
}
