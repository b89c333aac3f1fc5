package org.gpusweep.study.results;

import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Type;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code runs}, the one table in which a run that failed has a row too.
 *
 * @param result null if the run failed
 * @param error empty unless the run failed
 * @param ceilingPct NaN if there is none
 */
public record RunRow(
    Settings settings, @Nullable Result result, String error, double cpuMs, double ceilingPct) {
  public static final List<Column<RunRow>> COLUMNS = columns();

  private static List<Column<RunRow>> columns() {
    List<Column<RunRow>> columns = new ArrayList<>();
    columns.add(text("replay", row -> Type.wordOf(row.settings.get(ScenarioKeys.REPLAY))));
    columns.add(text("status", row -> row.result == null ? "failed" : "ok"));
    columns.add(text("error", RunRow::error));
    columns.add(
        text(
            "warnings",
            row -> row.result == null ? null : String.join("\n", row.result.warnings())));
    parts().limit(1).forEach(part -> add(part, columns));
    columns.add(number("cpu_ms", RunRow::cpuMs));
    columns.add(text("objective", row -> Features.objectiveOf(row.settings).column()));
    columns.add(Column.flag(Deployable.COLUMN, row -> Deployable.of(row.settings)));
    columns.add(number(Figure.CEILING.column(), RunRow::ceilingPct));
    parts().skip(1).forEach(part -> add(part, columns));

    return List.copyOf(columns);
  }

  /** What the features add to the row. */
  static Stream<Table<?>> parts() {
    return Features.tables().stream().filter(table -> table.name().equals(Table.RUNS));
  }

  private static <R> void add(Table<R> part, List<Column<RunRow>> columns) {
    for (Column<R> column : part.columns()) {
      columns.add(column.from(row -> row.result == null ? null : row.result.find(part)));
    }
  }
}
