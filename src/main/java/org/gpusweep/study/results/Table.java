package org.gpusweep.study.results;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.gpusweep.engine.simulation.Keep;
import org.gpusweep.engine.simulation.Result;
import org.gpusweep.engine.simulation.Settings;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a table whose rows come from a run's result. In a result folder, {@code
 * run_id} and the job's axes stand before its columns.
 *
 * @param keep null unless the table is written only on request
 * @param applies whether a run with these settings has rows here
 */
public record Table<R>(
    String name,
    String meaning,
    Function<Result, ? extends Iterable<R>> rows,
    List<Column<R>> columns,
    @Nullable Keep keep,
    Predicate<Settings> applies) {

  /** A table that every run has. */
  public static <R> Table<R> of(
      String name,
      String meaning,
      Function<Result, ? extends Iterable<R>> rows,
      List<Column<R>> columns) {
    return new Table<>(name, meaning, rows, List.copyOf(columns), null, settings -> true);
  }

  public Table<R> onlyIfKept(Keep request) {
    return new Table<>(name, meaning, rows, columns, request, applies);
  }

  /** The test must not depend on the seed. {@link #rows} is called only for runs that pass it. */
  public Table<R> onlyWhen(Predicate<Settings> test) {
    return new Table<>(name, meaning, rows, columns, keep, test);
  }

  public boolean isWantedBy(Settings settings, Set<Keep> kept) {
    return (keep == null || kept.contains(keep)) && applies.test(settings);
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
