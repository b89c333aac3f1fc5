package org.gpusweep.input.trace;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.gpusweep.input.text.Csv;
import org.gpusweep.input.text.CsvHeader;
import org.gpusweep.input.text.Numeral;
import org.gpusweep.input.text.Source;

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

  private final char separator;

  /** Decimal marks that some number proves, as {@code 1.5} and {@code 1,000,000} prove a point. */
  private final Set<Mark> proved = EnumSet.noneOf(Mark.class);

  private final Map<TraceColumn, Amounts> amounts = new EnumMap<>(TraceColumn.class);

  /** Reads the whole file, which only one that has such a number pays for. */
  DecimalMark(Source source, CsvHeader header, TraceLayout layout) {
    separator = header.separator();
    TraceColumn[] columns = TraceColumn.values();
    try (Csv csv = Csv.open(source, header)) {
      while (csv.next()) {
        for (TraceColumn column : columns) {
          String cell = csv.cell(layout.indexOf(column));
          if (column.kind != TraceColumn.Kind.TEXT && !cell.isEmpty()) {
            note(cell, column);
          }
        }
      }
    }
  }

  /** What the file says of the mark in a number that has two readings. */
  Reading read(String cell, TraceColumn column) {
    boolean isPoint = cell.indexOf('.') >= 0;
    Mark mark = isPoint ? Mark.POINT : Mark.COMMA;
    Amounts own = amounts.get(column);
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
      return agreed && column.kind != TraceColumn.Kind.AMOUNT ? Reading.DECIMAL : Reading.AMBIGUOUS;
    }
    if (suggestGrouping(mark) && noneIsUngrouped()) {
      return Reading.THOUSANDS;
    }
    // Where the decimal mark is a comma, programs as a rule separate cells by semicolons.
    if (isPoint) {
      boolean usual = separator != ';' && column.kind == TraceColumn.Kind.SECONDS;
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
        column.kind == TraceColumn.Kind.AMOUNT
            ? amounts.computeIfAbsent(column, first -> new Amounts())
            : null;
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
