package org.gpusweep.engine.spec;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a result table. In a result folder, {@code run_id} and the job's axes
 * stand before its columns.
 *
 * @param <R> what a row is made from
 * @param onRequest whether it is written only if {@code keep} names it
 * @param need what must hold for a run to have rows here
 */
public record Table<R>(String name, List<Column<R>> columns, boolean onRequest, Need need) {
  public static final String RUNS = "runs";

  public static <R> Table<R> of(String name, List<Column<R>> columns) {
    return new Table<>(name, List.copyOf(columns), false, Need.NOTHING);
  }

  /** Some of the columns of {@code runs}. They are null for a run that reports no row. */
  public static <R> Table<R> inRuns(List<Column<R>> columns) {
    return of(RUNS, columns);
  }

  public Table<R> onlyIfKept() {
    return new Table<>(name, columns, true, need);
  }

  public Table<R> needs(Need more) {
    return new Table<>(name, columns, onRequest, more.and(need));
  }

  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  /** One row's cells, in the order of {@link #columns}. */
  public List<@Nullable Object> cells(R row) {
    List<@Nullable Object> cells = new ArrayList<>(columns.size());
    columns.forEach(column -> cells.add(column.cell(row)));
    return cells;
  }
}
