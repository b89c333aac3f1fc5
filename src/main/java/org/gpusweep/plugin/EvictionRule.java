package org.gpusweep.plugin;

import java.util.List;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;

/**
 * What a descheduler makes of one node. Nodes take turns, and each turn evicts at most one pod.
 * Equal arguments must give equal answers, whatever was asked before.
 */
public interface EvictionRule {
  /**
   * A pod that may be evicted: no rule that protects pods applies to it, such as a disruption
   * budget.
   *
   * @param without its node once it has left
   */
  record Candidate(Pod pod, NodeState without) {}

  /** Nodes with more have their turn sooner. A node with 0 or less has none. */
  double urgency(NodeState node);

  /**
   * The index of the pod to evict, or -1 if none is worth it.
   *
   * @param pods in order of name; there may be none
   */
  int victim(NodeState node, List<Candidate> pods);

  /** Whether a node that has lost a pod may have another turn. */
  default boolean revisits() {
    return false;
  }
}
