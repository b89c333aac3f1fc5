package org.gpusweep.study.results;

import java.util.Map;
import org.gpusweep.engine.spec.ColumnType;
import org.jspecify.annotations.Nullable;

/** The columns of one row that a reader asked for. A column that the folder lacks is null. */
public final class Row {
  private final Map<String, Integer> positions;
  private final @Nullable Object[] cells;

  Row(Map<String, Integer> positions, @Nullable Object[] cells) {
    this.positions = positions;
    this.cells = cells;
  }

  /** Of the class that the column's {@link ColumnType} names. */
  public @Nullable Object get(String column) {
    Integer position = positions.get(column);
    if (position == null) {
      throw new IllegalArgumentException(column + " was not asked for");
    }
    return cells[position];
  }

  /** Empty for null. */
  public String text(String column) {
    Object cell = get(column);
    return cell == null ? "" : cell.toString();
  }

  /** Of a whole or a number column; NaN for null. */
  public double number(String column) {
    return get(column) instanceof Number number ? number.doubleValue() : Double.NaN;
  }

  /** 0 for null. */
  public long whole(String column) {
    return get(column) instanceof Long whole ? whole : 0;
  }
}
