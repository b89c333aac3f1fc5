package org.gpusweep.results;

import static org.gpusweep.results.Column.text;
import static org.gpusweep.results.Column.whole;

import java.util.List;
import org.gpusweep.phases.PhaseTotals;

/** The tables of a run's phases. */
public final class PhaseTables {
  public static final Table<PhaseTotals> PHASES =
      Table.of(
          "phases",
          "One row per run and phase.",
          result -> result.phases().totals(),
          List.of(
              text("phase", PhaseTotals::phase, "The phase's name."),
              whole("pods_placed", PhaseTotals::podsPlaced, "Pods placed in the phase."),
              whole("pods_unplaced", PhaseTotals::podsUnplaced, "Pods that fitted nowhere."),
              whole("allocated_milli", PhaseTotals::allocatedMilli, "GPU milli allocated.")));

  static final List<Table<?>> TABLES = List.of(PHASES);

  private PhaseTables() {}
}
