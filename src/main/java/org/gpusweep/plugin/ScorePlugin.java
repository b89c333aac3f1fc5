package org.gpusweep.plugin;

import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * A score that the engine caches.
 *
 * <p>The contract: equal arguments give equal answers, whatever was asked before. The engine asks
 * only about nodes that the pod fits, in any order, and skips what it has already asked.
 */
@FunctionalInterface
public non-sealed interface ScorePlugin extends Plugin {

  /** Higher is better, by convention from 0 to 100. The node of lowest rank wins a tie. */
  int score(PodShape pod, NodeState node);

  /**
   * The device for a share pod on the chosen node, when the policy's {@code device} names this
   * plugin. It must have room for the pod.
   */
  default int device(PodShape pod, NodeState node) {
    return node.fullestDeviceWith(pod.gpuMilli());
  }

  /** Whether scores are stretched to span 0 to 100 over the fitting nodes before weighting. */
  default boolean rescaled() {
    return false;
  }
}
