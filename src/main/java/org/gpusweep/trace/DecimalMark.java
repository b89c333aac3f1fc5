package org.gpusweep.trace;

import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.gpusweep.input.Csv;
import org.gpusweep.input.CsvHeader;
import org.gpusweep.input.Numeral;
import org.gpusweep.input.Source;
import org.jspecify.annotations.Nullable;

/** Decides from the rest of a file whether its {@code 1,500} or {@code 1.500} is in thousands. */
final class DecimalMark {
  private enum Mark {
    POINT,
    COMMA
  }

  private final char separator;

  /** Decimal marks that some number proves, as {@code 1.5} and {@code 1,000,000} prove a point. */
  private final Set<Mark> proved = EnumSet.noneOf(Mark.class);

  /** Decimal marks that the amounts imply, since they are whole numbers. */
  private final Set<Mark> implied = EnumSet.noneOf(Mark.class);

  /** Reads the whole file, which only one that has such a number pays for. */
  DecimalMark(Source source, CsvHeader header, Layout layout) {
    separator = header.separator();
    Map<Column, Amounts> amounts = new EnumMap<>(Column.class);
    Column[] columns = Column.values();
    try (Csv csv = Csv.open(source, header)) {
      while (csv.next()) {
        for (Column column : columns) {
          String cell = csv.cell(layout.indexOf(column));
          if (column.kind != Column.Kind.TEXT && !cell.isEmpty()) {
            note(cell, amounts.computeIfAbsent(column, first -> new Amounts()));
          }
        }
      }
    }
    for (Map.Entry<Column, Amounts> shown : amounts.entrySet()) {
      if (shown.getKey().kind == Column.Kind.AMOUNT) {
        shown.getValue().imply(implied);
      }
    }
  }

  /** The value of a number with two readings, or null if the file does not settle it. */
  @Nullable BigDecimal value(Numeral numeral, String cell, Column column) {
    Set<Mark> marks = proved.isEmpty() ? implied : proved;
    if (!marks.isEmpty()) {
      return marks.size() > 1
          ? null
          : marks.contains(Mark.POINT) ? numeral.withPoint() : numeral.withComma();
    }
    // Where the decimal mark is a comma, programs separate cells by semicolons.
    boolean usual =
        cell.indexOf(',') >= 0
            ? separator == ',' && column.kind == Column.Kind.AMOUNT
            : separator != ';' && column.kind == Column.Kind.SECONDS;
    return usual ? numeral.withPoint() : null;
  }

  private void note(String cell, Amounts amounts) {
    if (cell.indexOf('.') < 0 && cell.indexOf(',') < 0) {
      amounts.plainSmall |= cell.length() <= 3;
      amounts.plainLarge |= cell.length() > 3;
      return;
    }
    Numeral numeral = Numeral.parse(cell);
    if (numeral == null) {
      return;
    }
    if (numeral.withPoint() == null || numeral.withComma() == null) {
      proved.add(numeral.withPoint() == null ? Mark.COMMA : Mark.POINT);
    } else {
      amounts.ifGrouped.add(cell.indexOf(',') >= 0 ? Mark.POINT : Mark.COMMA);
      amounts.fraction |= !cell.endsWith("000");
    }
  }

  /** What one column has shown. */
  private static final class Amounts {
    final Set<Mark> ifGrouped = EnumSet.noneOf(Mark.class);
    boolean plainSmall;
    boolean plainLarge;
    boolean fraction;

    /**
     * A column is grouped in thousands if no large number in it is written without a mark, and
     * three decimals would be a fraction or would be missing from its small numbers.
     */
    void imply(Set<Mark> marks) {
      if (!plainLarge && (fraction || plainSmall)) {
        marks.addAll(ifGrouped);
      }
    }
  }
}
