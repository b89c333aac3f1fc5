package org.gpusweep.engine.features.phases;

import java.util.List;
import org.gpusweep.model.Pod;

/**
 * What became of an evicted pod. It may well be back where it was.
 *
 * @param seq its place in the order of eviction, from 0
 * @param toNode empty if the pod was not placed again
 * @param reason why it was not placed again; otherwise empty
 */
public record Move(
    int seq,
    Pod pod,
    String fromNode,
    List<Integer> fromDevices,
    String toNode,
    List<Integer> toDevices,
    String reason) {

  public boolean placedAgain() {
    return !toNode.isEmpty();
  }

  /** {@code moved}, {@code same node} or {@code not placed again}. */
  public String outcome() {
    if (!placedAgain()) {
      return "not placed again";
    }
    return toNode.equals(fromNode) ? "same node" : "moved";
  }
}
