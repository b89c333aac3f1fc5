package org.gpusweep.engine.features.preemption;

import java.util.List;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.Pod;

/**
 * One node, and the pods that must leave it for a preemptor.
 *
 * @param pods empty for a member of a gang that fits as the node is
 * @param violations how many of them a disruption budget does not allow for
 */
public record Victims(Pod preemptor, int node, List<Placement> pods, int violations) {}
