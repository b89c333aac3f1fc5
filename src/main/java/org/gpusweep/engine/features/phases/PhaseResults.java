package org.gpusweep.engine.features.phases;

import java.util.List;

/**
 * What the phases of a run gave.
 *
 * @param totals one for each phase and each app, in order, starting with the first pass
 * @param moves one for each evicted pod, in the order of eviction
 */
public record PhaseResults(List<PhaseTotals> totals, List<Move> moves) {}
