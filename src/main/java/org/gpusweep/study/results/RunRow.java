package org.gpusweep.study.results;

import static org.gpusweep.study.results.Column.number;
import static org.gpusweep.study.results.Column.text;
import static org.gpusweep.study.results.Column.whole;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.simulation.ReplayMode;
import org.gpusweep.engine.simulation.Result;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code runs}, the one table in which a run that failed has a row too.
 *
 * @param result null if the run failed
 * @param error empty unless the run failed
 */
public record RunRow(ReplayMode replay, @Nullable Result result, String error, double cpuMs) {
  private static final List<Column<Outcome>> OUTCOME =
      List.of(
          whole("pods_arrived", Outcome::podsArrived, "Pods that arrived; not resident ones."),
          Column.<Outcome>whole("pods_placed", Outcome::podsPlaced, "Arrivals that got a node.")
              .inSummary(),
          Column.<Outcome>whole("pods_unplaced", Outcome::podsUnplaced, "Arrivals that got none.")
              .inSummary(),
          whole("capacity_milli", Outcome::capacityMilli, "The cluster's GPU milli."),
          whole("arrived_milli", Outcome::arrivedMilli, "GPU demand of residents and arrivals."),
          whole("allocated_milli", Outcome::allocatedMilli, "GPU milli allocated."),
          Column.<Outcome>number("allocated_pct", Outcome::allocatedPct, "The same, of capacity.")
              .inSummary(),
          number(
              "fragmented_milli",
              Outcome::fragmentedMilli,
              "Idle GPU milli that typical pods cannot use."),
          Column.<Outcome>number("fragmented_pct", Outcome::fragmentedPct, "The same, of capacity.")
              .inSummary(),
          whole("cpu_allocated_milli", Outcome::cpuAllocatedMilli, "Millicores allocated."));

  public static final List<Column<RunRow>> COLUMNS = columns();

  private static List<Column<RunRow>> columns() {
    List<Column<RunRow>> columns = new ArrayList<>();
    columns.add(
        text(
            "replay",
            row -> row.replay.name().toLowerCase(Locale.ROOT),
            "The replay mode: fill, events or queued."));
    columns.add(text("status", row -> row.result == null ? "failed" : "ok", "ok or failed."));
    columns.add(text("error", RunRow::error, "Why the run failed."));
    columns.add(
        text(
            "warnings",
            row -> row.result == null ? null : String.join("\n", row.result.warnings()),
            "What could change the answer but is not modelled, one to a line."));
    for (Column<Outcome> column : OUTCOME) {
      columns.add(column.from(row -> row.result == null ? null : row.result.outcome()));
    }
    columns.add(number("cpu_ms", RunRow::cpuMs, "The thread CPU time of the simulation."));
    QueuedTables.RUN_COLUMNS.forEach(
        column -> columns.add(column.from(row -> row.result == null ? null : row.result.queued())));
    return List.copyOf(columns);
  }
}
