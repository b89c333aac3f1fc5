package org.gpusweep.engine.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a column.
 *
 * @param <R> what a row is made from
 * @param summarised whether {@code summary} gives statistics of this column of {@code runs}
 */
public record Column<R>(
    String name, ColumnType type, Source<R, ?> source, String meaning, boolean summarised) {

  /** Takes a cell, which may be null, from a row. */
  public interface Source<R, V> {
    @Nullable V of(R row);
  }

  /** Empty text is written as null. */
  public static <R> Column<R> text(String name, Source<R, String> source, String meaning) {
    return new Column<>(name, ColumnType.TEXT, source, meaning, false);
  }

  public static <R> Column<R> whole(String name, Source<R, Number> source, String meaning) {
    return new Column<>(name, ColumnType.WHOLE, source, meaning, false);
  }

  /** NaN is written as null. */
  public static <R> Column<R> number(String name, Source<R, Number> source, String meaning) {
    return new Column<>(name, ColumnType.NUMBER, source, meaning, false);
  }

  public static <R> Column<R> flag(String name, Source<R, Boolean> source, String meaning) {
    return new Column<>(name, ColumnType.FLAG, source, meaning, false);
  }

  public static <R> Column<R> wholes(String name, Source<R, List<Long>> source, String meaning) {
    return new Column<>(name, ColumnType.WHOLE_LIST, source, meaning, false);
  }

  /** This column, with its mean, deviation and interval in {@code summary}. */
  public Column<R> inSummary() {
    return new Column<>(name, type, source, meaning, true);
  }

  /** This column for rows that hold an {@code R}; the cell is null where they hold none. */
  public <S> Column<S> from(Source<S, R> part) {
    Source<S, Object> through =
        row -> {
          R inner = part.of(row);
          return inner == null ? null : source.of(inner);
        };
    return new Column<>(name, type, through, meaning, summarised);
  }

  /** The cell, of the class that {@link #type} names. */
  public @Nullable Object cell(R row) {
    Object value = source.of(row);
    if (value == null) {
      return null;
    }
    return switch (type) {
      case TEXT -> ((String) value).isEmpty() ? null : value;
      case WHOLE -> value instanceof Long ? value : Long.valueOf(((Number) value).longValue());
      case NUMBER -> {
        double number = ((Number) value).doubleValue();
        yield Double.isNaN(number) ? null : Double.valueOf(number);
      }
      case FLAG, WHOLE_LIST -> value;
    };
  }

  public Field field() {
    return new Field(name, type);
  }
}
