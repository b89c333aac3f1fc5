package org.gpusweep.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.spec.Table;

/** Whole results, in a form that can be compared. */
public final class Results {
  /** Every table that is written on request. */
  public static final Set<String> ALL =
      Features.tables().stream()
          .filter(Table::onRequest)
          .map(Table::name)
          .collect(Collectors.toSet());

  private Results() {}

  /** The warnings, and every cell of every table. */
  public static List<Object> cells(Result result) {
    List<Object> cells = new ArrayList<>(result.warnings());
    Features.tables().forEach(table -> add(table, result, cells));
    return cells;
  }

  private static <R> void add(Table<R> table, Result result, List<Object> cells) {
    result.rows(table).forEach(row -> cells.add(table.cells(row)));
  }
}
