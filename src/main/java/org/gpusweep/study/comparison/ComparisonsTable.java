package org.gpusweep.study.comparison;

import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;
import static org.gpusweep.engine.spec.Column.whole;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Tables;
import org.jspecify.annotations.Nullable;

/** The {@code comparisons} table: a row for each policy in each setting. */
public final class ComparisonsTable {
  private record Entry(Setting setting, Standing standing) {
    Difference difference() {
      return standing.fromBaseline();
    }

    @Nullable Estimate amountIn(Objective.Unit unit) {
      return setting.metric().unit() == unit ? difference().amount() : null;
    }
  }

  private ComparisonsTable() {}

  /** Replaces the folder's table. */
  public static void write(ResultFolder folder, Standings standings) {
    List<Column<Entry>> columns = new ArrayList<>();
    for (Manifest.Key key : folder.manifest().keys()) {
      int position = standings.columns().indexOf(key.name());
      if (position >= 0) {
        columns.add(
            new Column<>(
                key.name(), key.type(), row -> row.setting().values().get(position), false));
      } else if (key.name().equals(standings.compared().column())) {
        columns.add(
            new Column<>(
                key.name(), key.type(), row -> standings.cellOf(row.standing().policy()), false));
      }
    }
    columns.addAll(ownColumns(standings.baseline()));
    columns.add(text("compared", row -> standings.compared().column()));
    addEstimate(columns, "", row -> row.difference().amount());
    folder.replaceTable(Tables.COMPARISONS, columns, () -> entries(standings));
  }

  /**
   * The {@code baseline} or the {@code compared} axis of the folder's table; null if it has none.
   */
  public static @Nullable String stored(ResultFolder folder, String column) {
    String[] found = {""};
    folder.scan(Tables.COMPARISONS, List.of(column), row -> found[0] = row.text(column));
    return found[0].isEmpty() ? null : found[0];
  }

  /** The keys other than the seed. A swept weight or option is part of the policy instead. */
  static List<String> axesOf(ResultFolder folder) {
    return folder.manifest().keys().stream()
        .filter(key -> !key.ofPolicy() && !key.name().equals(Manifest.SEED))
        .map(Manifest.Key::name)
        .toList();
  }

  private static Iterator<Entry> entries(Standings standings) {
    return standings.settings().stream()
        .flatMap(s -> standings.ranking(s).standings().stream().map(one -> new Entry(s, one)))
        .iterator();
  }

  private static List<Column<Entry>> ownColumns(String baseline) {
    List<Column<Entry>> columns = new ArrayList<>();
    columns.add(text("metric", row -> row.setting().metric().column()));
    columns.add(whole("rank", row -> rank(row.standing())));
    columns.add(whole("seeds", row -> row.standing().runs().count()));
    columns.add(whole("seeds_failed", row -> row.standing().runs().failed()));
    columns.add(text("baseline", row -> baseline));
    columns.add(whole("seeds_paired", row -> row.difference().pairs()));
    columns.add(text("verdict", row -> row.difference().verdict().words()));
    addEstimate(columns, "pct", row -> row.amountIn(Objective.Unit.PERCENT));
    addEstimate(
        columns,
        "gpus",
        row ->
            row.difference().gpus() != null
                ? row.difference().gpus()
                : row.amountIn(Objective.Unit.GPUS));
    addEstimate(columns, "pods", row -> row.amountIn(Objective.Unit.PODS));
    addEstimate(columns, "s", row -> row.amountIn(Objective.Unit.SECONDS));
    return columns;
  }

  private static @Nullable Integer rank(Standing standing) {
    return standing.rank() == 0 ? null : standing.rank();
  }

  private static void addEstimate(
      List<Column<Entry>> columns, String unit, Column.Source<Entry, Estimate> estimate) {
    String name = unit.isEmpty() ? "difference" : "difference_" + unit;
    columns.add(number(name, Estimate::mean).from(estimate));
    columns.add(number(name + "_low", Estimate::low).from(estimate));
    columns.add(number(name + "_high", Estimate::high).from(estimate));
  }
}
