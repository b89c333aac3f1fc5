package org.gpusweep.study.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Field;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;

/** A result folder as readers see it, without Spark. What cannot be read is bad input. */
public final class ResultFolder {
  private final Location location;
  private final Store store;
  private final Manifest manifest;
  private @Nullable History history;
  private @Nullable Set<String> runIds;

  ResultFolder(Location location, Store store, Manifest manifest) {
    this.location = location;
    this.store = store;
    this.manifest = manifest;
  }

  /** Opens a path or a Hadoop URI. */
  public static ResultFolder open(String name) {
    return open(Location.of(name));
  }

  public static ResultFolder open(Location location) {
    try {
      Store store = location.open();
      if (!store.exists(FolderLayout.MANIFEST)) {
        throw new InputException(
            location + (store.exists("") ? ": " + whyNotResults(store) : ": no such folder"));
      }
      byte[] json = store.read(FolderLayout.MANIFEST);
      return new ResultFolder(
          location,
          store,
          StoredJson.read(json, Manifest.class, location.nameOf(FolderLayout.MANIFEST)));
    } catch (IOException e) {
      throw unreadable(location.name(), e);
    }
  }

  /** The same; empty where there are no results, or none that can be read. */
  public static Optional<ResultFolder> find(Location location) {
    try {
      return Optional.of(open(location));
    } catch (InputException none) {
      return Optional.empty();
    }
  }

  private static String whyNotResults(Store store) throws IOException {
    for (Map.Entry<String, Long> child : store.list("").entrySet()) {
      if (child.getValue() == Store.FOLDER
          && store.exists(child.getKey() + "/" + FolderLayout.MANIFEST)) {
        return "not a result folder, but " + child.getKey() + " inside it is one";
      }
    }
    return "not a result folder: it has no " + FolderLayout.MANIFEST;
  }

  /** A view in which {@link #scan} finds the rows of these runs alone. */
  public ResultFolder only(Set<String> ids) {
    ResultFolder view = new ResultFolder(location, store, manifest);
    view.runIds = ids;
    return view;
  }

  public Location location() {
    return location;
  }

  public Manifest manifest() {
    return manifest;
  }

  /** The latest job that ran here, as a job file; empty if it was not kept. */
  public String resolvedJob() {
    try {
      return store.exists(FolderLayout.JOB) ? new String(store.read(FolderLayout.JOB), UTF_8) : "";
    } catch (IOException e) {
      throw unreadable(location.nameOf(FolderLayout.JOB), e);
    }
  }

  public History history() {
    try {
      if (history == null) {
        history = History.read(store, location);
      }
      return history;
    } catch (IOException e) {
      throw unreadable(location.nameOf(FolderLayout.HISTORY), e);
    }
  }

  /** Replaces the history's {@code comparison}. Only a driver that holds the folder may. */
  public void remember(Map<String, String> comparison) {
    history = new History(Manifest.FORMAT_VERSION, history().jobs(), comparison);
    try {
      store.put(FolderLayout.HISTORY, StoredJson.write(history));
    } catch (IOException e) {
      throw new StorageException(location, e);
    }
  }

  /**
   * Says so if a sweep has not finished, or if files of the tables are missing; otherwise empty.
   */
  public String amiss() {
    try {
      return Completeness.of(store, location, manifest);
    } catch (IOException e) {
      throw unreadable(location.name(), e);
    }
  }

  /** The tables that have a file. */
  public List<String> tables() {
    return Stream.concat(
            manifest.tables().keySet().stream(), Stream.of(Tables.SUMMARY, Tables.COMPARISONS))
        .filter(table -> !files(table).isEmpty())
        .toList();
  }

  /** The columns of one of {@link #tables}. */
  public List<Field> fields(String table) {
    if (manifest.tables().containsKey(table)) {
      return manifest.fields(table);
    }
    String file = files(table).get(0);
    try (RowReader reader = new RowReader(store.input(file), List.of())) {
      return reader.fields();
    } catch (IOException e) {
      throw unreadable(location.nameOf(file), e);
    } catch (RuntimeException e) {
      throw damaged(location.nameOf(file), e);
    }
  }

  /**
   * Streams some columns of a table, in no set order of runs. A run's rows lie together, in the
   * order in which it made them. A table that the folder lacks has no rows.
   */
  public void scan(String table, List<String> columns, Consumer<Row> action) {
    Set<String> ids = runIds;
    List<String> read =
        ids == null
            ? columns
            : Stream.concat(columns.stream(), Stream.of(Manifest.RUN_ID)).toList();
    try (TableScan rows = rows(table, read)) {
      rows.forEachRemaining(
          row -> {
            if (ids == null || ids.contains(row.text(Manifest.RUN_ID))) {
              action.accept(row);
            }
          });
    }
  }

  /** The same as an iterator, which closes itself at its end. */
  public TableScan rows(String table, List<String> columns) {
    return new TableScan(store, location, files(table), columns);
  }

  /** Replaces a small table that is worked out from the others, as {@code comparisons} is. */
  public <R> void replaceTable(String table, List<Column<R>> columns, Iterable<R> rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (RowWriter writer = new RowWriter(bytes, columns.stream().map(Column::field).toList())) {
      for (R row : rows) {
        writer.write(columns.stream().map(column -> column.cell(row)).toArray());
      }
    } catch (IOException e) {
      throw new StorageException(location, e);
    }
    replaceFile(table + "/" + FolderLayout.WHOLE_TABLE, bytes.toByteArray());
  }

  /** Replaces a file such as {@code report.html}, so that nobody sees a part of it. */
  public void replaceFile(String path, byte[] bytes) {
    try {
      store.put(path, bytes);
    } catch (IOException e) {
      throw new StorageException(location, e);
    }
  }

  private List<String> files(String table) {
    try {
      return store.list(table).keySet().stream()
          .filter(FolderLayout::isPart)
          .map(name -> table + "/" + name)
          .toList();
    } catch (IOException e) {
      throw unreadable(location.nameOf(table), e);
    }
  }

  /** Parquet reports damage with unchecked exceptions of many kinds. */
  static InputException damaged(String name, RuntimeException cause) {
    return new InputException(name + ": damaged; delete it and run the job again", cause);
  }

  static InputException unreadable(String name, IOException cause) {
    return new InputException(name + ": cannot read: " + StorageException.describe(cause), cause);
  }
}
