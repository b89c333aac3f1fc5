package org.gpusweep.input.trace;

import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.gpusweep.input.text.Numeral;
import org.gpusweep.input.text.Sheet;

/** Decides from the rest of a file whether its {@code 1,500} or {@code 1.500} is in thousands. */
final class DecimalMark {
  private enum Mark {
    POINT,
    COMMA
  }

  /** What a mark is. An assumed reading follows custom alone, so the user is told of it. */
  enum Reading {
    DECIMAL,
    THOUSANDS,
    ASSUMED_DECIMAL,
    ASSUMED_THOUSANDS,
    AMBIGUOUS
  }

  private final TraceLayout layout;
  private final char separator;

  /** Decimal marks that some number proves, as {@code 1.5} and {@code 1,000,000} prove a point. */
  private final Set<Mark> proved = EnumSet.noneOf(Mark.class);

  private final Map<TraceColumn, Amounts> amounts = new EnumMap<>(TraceColumn.class);

  /** Reads the whole file, which only one that has such a number pays for. */
  DecimalMark(TraceFile file, TraceLayout layout) {
    this.layout = layout;
    try (Sheet sheet = file.open()) {
      separator = sheet.separator();
      while (sheet.next()) {
        for (TraceColumn column : file.listing().columns()) {
          String cell = column.units == Units.TEXT ? "" : sheet.cell(layout.of(column).index());
          if (!cell.isEmpty() && !Character.isLetter(cell.charAt(cell.length() - 1))) {
            note(cell, column);
          }
        }
      }
    }
  }

  /** Whether its numbers are as a rule whole, and in the thousands. Cores and GiB are not. */
  private boolean isAmount(TraceColumn column) {
    BigDecimal unit = layout.of(column).unit();
    boolean usualUnit =
        unit == null
            ? layout.of(column).name().equals(column.header)
            : unit.longValue() == column.units.usual;
    return usualUnit
        && (column.units == Units.CPU
            || column.units == Units.MEMORY
            || column.units == Units.GPU_SHARE);
  }

  /** What the file says of the mark in a number that has two readings. */
  Reading read(String cell, TraceColumn column, boolean hasUnit) {
    boolean isPoint = cell.indexOf('.') >= 0;
    Mark mark = isPoint ? Mark.POINT : Mark.COMMA;
    Amounts own = hasUnit ? null : amounts.get(column);
    if (proved.size() > 1) {
      return Reading.AMBIGUOUS;
    }
    if (proved.contains(mark)) {
      return Reading.DECIMAL;
    }
    if (isPoint && separator == ',') {
      if (!proved.isEmpty()) {
        return Reading.AMBIGUOUS;
      }
      return suggestGrouping(mark) ? Reading.ASSUMED_DECIMAL : Reading.DECIMAL;
    }
    if (own != null && own.bareLarge) {
      return Reading.AMBIGUOUS;
    }
    if (!proved.isEmpty()) {
      return Reading.THOUSANDS;
    }
    if (suggestGrouping(isPoint ? Mark.COMMA : Mark.POINT)) {
      boolean agreed = !suggestGrouping(mark) && noneIsUngrouped();
      return agreed && !isAmount(column) ? Reading.DECIMAL : Reading.AMBIGUOUS;
    }
    if (suggestGrouping(mark) && noneIsUngrouped()) {
      return Reading.THOUSANDS;
    }
    // Where the decimal mark is a comma, programs as a rule separate cells by semicolons.
    if (isPoint) {
      boolean usual = separator != ';' && column.units == Units.TIME;
      return usual && !suggestGrouping(mark) ? Reading.DECIMAL : Reading.AMBIGUOUS;
    }
    return separator == ',' && own != null ? Reading.ASSUMED_THOUSANDS : Reading.AMBIGUOUS;
  }

  private boolean suggestGrouping(Mark mark) {
    return amounts.values().stream().anyMatch(each -> each.grouping.contains(mark));
  }

  private boolean noneIsUngrouped() {
    return amounts.values().stream().noneMatch(each -> each.bareLarge);
  }

  private void note(String cell, TraceColumn column) {
    Amounts shown =
        isAmount(column) ? amounts.computeIfAbsent(column, first -> new Amounts()) : null;
    if (cell.indexOf('.') < 0 && cell.indexOf(',') < 0) {
      if (shown != null && cell.charAt(0) >= '1' && cell.charAt(0) <= '9') {
        shown.addBare(cell);
      }
      return;
    }
    Numeral numeral = Numeral.parse(cell);
    if (numeral == null) {
      return;
    }
    if (numeral.withPoint() == null || numeral.withComma() == null) {
      proved.add(numeral.withPoint() == null ? Mark.COMMA : Mark.POINT);
    } else if (shown != null) {
      Mark mark = cell.indexOf('.') >= 0 ? Mark.POINT : Mark.COMMA;
      boolean round = cell.endsWith("000");
      // Memory alone may be a fraction, so 953.674 MiB says nothing.
      boolean noDecimal =
          (column != TraceColumn.MEMORY_MIB && (!round || (mark == Mark.COMMA && separator == ',')))
              || (column == TraceColumn.GPU_MILLI && cell.length() == "1,000".length());
      shown.addMarked(mark, round, noDecimal);
    }
  }

  /** What one column of amounts has shown. */
  private static final class Amounts {
    /** The marks that make little sense here as decimal marks. */
    final Set<Mark> grouping = EnumSet.noneOf(Mark.class);

    /** Whether a number of 1000 or more has no mark. */
    boolean bareLarge;

    private final Set<Mark> beforeZeros = EnumSet.noneOf(Mark.class);
    private boolean bare;

    /** A program that writes 500 bare does not write twelve as 12.000. */
    void addBare(String cell) {
      bare = true;
      bareLarge |= cell.length() > 3;
      grouping.addAll(beforeZeros);
    }

    void addMarked(Mark mark, boolean round, boolean noDecimal) {
      if (round) {
        beforeZeros.add(mark);
      }
      if (noDecimal || (round && bare)) {
        grouping.add(mark);
      }
    }
  }
}
