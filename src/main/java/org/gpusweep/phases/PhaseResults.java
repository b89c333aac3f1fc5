package org.gpusweep.phases;

import java.util.List;

/**
 * What the phases of a run gave.
 *
 * @param totals one for each phase, in order, starting with the first pass
 */
public record PhaseResults(List<PhaseTotals> totals) {}
