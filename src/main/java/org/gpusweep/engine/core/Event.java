package org.gpusweep.engine.core;

import java.util.List;
import org.gpusweep.model.Pod;

/**
 * One thing that happened to a pod, with the cluster's totals after it.
 *
 * @param node the node's name; empty if the pod has none
 * @param reason why an arriving pod was not placed; otherwise empty
 */
public record Event(
    String phase,
    Kind kind,
    Pod pod,
    String node,
    List<Integer> devices,
    long allocatedMilli,
    double fragmentedMilli,
    String reason) {

  /** In lower case, these are the words of the {@code placements} table. */
  public enum Kind {
    RESIDENT,
    ARRIVE,
    LEAVE,
    EVICT
  }
}
