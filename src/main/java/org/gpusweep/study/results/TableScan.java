package org.gpusweep.study.results;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The rows of a table's files, with one file open at a time. */
public final class TableScan implements Iterator<Row>, Closeable {
  private final Store store;
  private final Location location;
  private final Iterator<String> files;
  private final List<String> columns;
  private final Map<String, Integer> positions = new HashMap<>();
  private String file = "";
  private @Nullable RowReader reader;
  private @Nullable Row ahead;

  TableScan(Store store, Location location, List<String> files, List<String> columns) {
    this.store = store;
    this.location = location;
    this.files = files.iterator();
    this.columns = columns.stream().distinct().toList();
    this.columns.forEach(column -> positions.put(column, positions.size()));
  }

  @Override
  public boolean hasNext() {
    try {
      while (ahead == null && (reader != null || files.hasNext())) {
        if (reader == null) {
          file = files.next();
          reader = new RowReader(store.input(file), columns);
        }
        var cells = reader.next();
        if (cells == null) {
          close();
        } else {
          ahead = new Row(positions, cells);
        }
      }
      return ahead != null;
    } catch (IOException e) {
      throw ResultFolder.unreadable(location.nameOf(file), e);
    } catch (RuntimeException e) {
      throw ResultFolder.damaged(location.nameOf(file), e);
    }
  }

  @Override
  public Row next() {
    Row row = hasNext() ? ahead : null;
    if (row == null) {
      throw new NoSuchElementException();
    }
    ahead = null;
    return row;
  }

  @Override
  public void close() {
    IOUtils.closeStream(reader);
    reader = null;
  }
}
