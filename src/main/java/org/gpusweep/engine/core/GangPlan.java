package org.gpusweep.engine.core;

import java.util.List;

/**
 * What all arrivals of a gang have in common.
 *
 * @param index its place among the workload's gangs
 * @param members their {@link Arrival#origin origins}
 * @param quorum how many members must be bound together
 * @param refusal why it can never meet that quorum, whatever the cluster; or empty
 */
public record GangPlan(int index, List<Integer> members, int quorum, String refusal) {}
