package org.gpusweep.engine.simulation;

import java.util.List;
import org.gpusweep.engine.core.Event;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.features.phases.PhaseResults;
import org.gpusweep.engine.queue.QueuedResult;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.jspecify.annotations.Nullable;

/**
 * What one run gave.
 *
 * @param outcome the end of the first pass
 * @param queued null unless the replay was queued
 * @param events empty unless {@link Keep#PLACEMENTS} was asked for
 * @param nodes by rank, after the last phase; empty unless {@link Keep#NODES} was asked for
 * @param warnings those of the inputs, then those of the run
 */
public record Result(
    Outcome outcome,
    PhaseResults phases,
    @Nullable QueuedResult queued,
    List<Event> events,
    List<FinalNode> nodes,
    List<String> warnings) {

  /** A node and what is free on it. */
  public record FinalNode(Node node, NodeState state) {}
}
