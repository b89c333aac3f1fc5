package org.gpusweep.engine.core;

import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.gpusweep.engine.spec.Table;
import org.jspecify.annotations.Nullable;

/** What a run gives: rows for the tables that its features declare, and warnings. */
public final class Result {
  private final IdentityHashMap<Table<?>, List<?>> tables = new IdentityHashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<String> kept;

  /** For a run that is to keep these of the tables that are written on request. */
  public Result(Set<String> kept) {
    this.kept = kept;
  }

  public boolean keeps(Table<?> table) {
    return kept.contains(table.name());
  }

  /** The list may go on growing until the run ends. */
  public <R> void put(Table<R> table, List<R> rows) {
    tables.put(table, rows);
  }

  @SuppressWarnings("unchecked") // Only put adds to the map.
  public <R> List<R> rows(Table<R> table) {
    return (List<R>) tables.getOrDefault(table, List.of());
  }

  /** The row of a part of {@code runs}, or null if the run has none. */
  public <R> @Nullable R find(Table<R> table) {
    return rows(table).isEmpty() ? null : rows(table).get(0);
  }

  /** Notes something that could change the answer. Repeats are dropped. */
  public void warn(String warning) {
    warnings.add(warning);
  }

  /** Those of the inputs, then those of the run. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }
}
