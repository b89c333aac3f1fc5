package org.gpusweep.study.results;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Field;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.job.GridRun;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a task's runs into one staged file for each table. */
public final class BatchWriter implements Closeable {
  private final Store store;
  private final Staging staging;
  private final List<TableFile<?>> files = new ArrayList<>();
  private final List<ResultRows> ofResults = new ArrayList<>();
  private @Nullable TableFile<RunRow> runs;
  private @Nullable TableFile<RunRow> failures;

  private interface ResultRows {
    void write(@Nullable Object[] keys, Result result) throws IOException;
  }

  /** Every one of the tables gets a file, even if it gets no rows. */
  public BatchWriter(Store store, Staging staging, List<String> tables) throws IOException {
    this.store = store;
    this.staging = staging;
    try {
      for (String table : tables) {
        if (table.equals(Table.RUNS)) {
          runs = new TableFile<>(table, RunRow.COLUMNS, false);
        } else {
          ofResults.add(rowsOf(Tables.named(table)));
        }
      }
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  private <R> ResultRows rowsOf(Table<R> table) throws IOException {
    TableFile<R> file = new TableFile<>(table.name(), table.columns(), false);
    return (keys, result) -> {
      for (R row : result.rows(table)) {
        file.write(keys, row);
      }
    };
  }

  /** Adds a run to all of the batch's tables or, if it failed, to the table of runs alone. */
  public void add(GridRun run, RunRow row) throws IOException {
    List<Manifest.Key> columns = staging.manifest().keys();
    @Nullable Object[] keys = new Object[1 + columns.size()];
    keys[0] = run.id();
    for (int i = 0; i < columns.size(); i++) {
      keys[1 + i] = run.cell(columns.get(i).name());
    }
    Result result = row.result();
    if (result != null) {
      for (ResultRows table : ofResults) {
        table.write(keys, result);
      }
      if (runs != null) {
        runs.write(keys, row);
      }
    } else if (runs != null) {
      if (failures == null) {
        failures = new TableFile<>(Table.RUNS, RunRow.COLUMNS, true);
      }
      failures.write(keys, row);
    }
  }

  /** Completes the files. */
  public List<Staging.File> finish() throws IOException {
    List<Staging.File> staged = new ArrayList<>();
    while (!files.isEmpty()) {
      TableFile<?> file = files.remove(0);
      file.writer.close();
      staged.add(new Staging.File(file.table, file.path, file.writer.bytes(), file.ofFailures));
    }
    return staged;
  }

  /** Releases the files of a batch that did not finish. The driver sweeps them up. */
  @Override
  public void close() {
    files.forEach(file -> file.writer.abandon());
    files.clear();
  }

  /** Has the columns that the folder has, which may be fewer or more than this release declares. */
  private final class TableFile<R> {
    final String table;
    final String path;
    final boolean ofFailures;
    final RowWriter writer;
    private final List<@Nullable Column<R>> sources = new ArrayList<>();
    private final @Nullable Object[] cells;

    TableFile(String table, List<Column<R>> declared, boolean ofFailures) throws IOException {
      this.table = table;
      this.ofFailures = ofFailures;
      List<Field> fields = staging.manifest().fields(table);
      for (Field field : fields.subList(1 + staging.manifest().keys().size(), fields.size())) {
        sources.add(
            declared.stream().filter(it -> it.field().equals(field)).findAny().orElse(null));
      }
      cells = new Object[fields.size()];
      path = staging.newPath(table);
      writer = new RowWriter(store.create(path), fields);
      files.add(this);
    }

    void write(@Nullable Object[] keys, R row) throws IOException {
      System.arraycopy(keys, 0, cells, 0, keys.length);
      for (int i = 0; i < sources.size(); i++) {
        Column<R> source = sources.get(i);
        cells[keys.length + i] = source == null ? null : source.cell(row);
      }
      writer.write(cells);
    }
  }
}
