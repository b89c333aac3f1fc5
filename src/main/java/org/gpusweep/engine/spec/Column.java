package org.gpusweep.engine.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a column. The manual says what it means, and a test holds the two
 * together.
 *
 * @param <R> what a row is made from
 * @param summarised whether {@code summary} gives statistics of this column of {@code runs}
 */
public record Column<R>(String name, ColumnType type, Source<R, ?> source, boolean summarised) {

  /** Takes a cell, which may be null, from a row. */
  public interface Source<R, V> {
    @Nullable V of(R row);
  }

  /** Empty text is written as null. */
  public static <R> Column<R> text(String name, Source<R, String> source) {
    return new Column<>(name, ColumnType.TEXT, source, false);
  }

  public static <R> Column<R> whole(String name, Source<R, Number> source) {
    return new Column<>(name, ColumnType.WHOLE, source, false);
  }

  /** NaN is written as null. */
  public static <R> Column<R> number(String name, Source<R, Number> source) {
    return new Column<>(name, ColumnType.NUMBER, source, false);
  }

  public static <R> Column<R> flag(String name, Source<R, Boolean> source) {
    return new Column<>(name, ColumnType.FLAG, source, false);
  }

  public static <R> Column<R> wholes(String name, Source<R, List<Long>> source) {
    return new Column<>(name, ColumnType.WHOLE_LIST, source, false);
  }

  /** This column, with its mean, deviation and interval in {@code summary}. */
  public Column<R> inSummary() {
    return new Column<>(name, type, source, true);
  }

  /** This column for rows that hold an {@code R}; the cell is null where they hold none. */
  public <S> Column<S> from(Source<S, R> part) {
    Source<S, Object> through =
        row -> {
          R inner = part.of(row);
          return inner == null ? null : source.of(inner);
        };
    return new Column<>(name, type, through, summarised);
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
