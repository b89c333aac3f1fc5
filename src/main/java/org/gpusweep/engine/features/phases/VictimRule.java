package org.gpusweep.engine.features.phases;

import java.util.List;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.NodeState;
import org.jspecify.annotations.Nullable;

/** What a descheduler makes of one node. */
interface VictimRule {

  /** Nodes with more have their turn sooner. A node with 0 has none. */
  double urgency(NodeState node);

  /** The pod to evict, the first of those that tie; null if none is worth it. */
  @Nullable Placement victim(NodeState node, List<Placement> pods);
}
