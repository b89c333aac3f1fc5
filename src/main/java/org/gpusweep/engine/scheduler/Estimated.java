package org.gpusweep.engine.scheduler;

import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.ScorePlugin;

/**
 * A score whose last point can be dear. Where it is a policy's only score, just the nodes that
 * would win by their estimates are scored exactly.
 */
public interface Estimated extends ScorePlugin {
  /** The score, or a little more. */
  int atMost(PodShape pod, NodeState node);
}
