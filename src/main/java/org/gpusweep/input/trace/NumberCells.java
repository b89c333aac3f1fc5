package org.gpusweep.input.trace;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Numeral;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.trace.DecimalMark.Reading;
import org.jspecify.annotations.Nullable;

/** The numbers of a trace's current row, in the model's units. */
@SuppressWarnings("EnumOrdinal") // Indices within one reading, where a map would cost every cell.
final class NumberCells {
  private static final int MAX_PLAIN_DIGITS = 18;

  /** No node or job of a GPU cluster is this small in millicores or MiB, as a rule. */
  private static final long LEAST_LIKELY_AMOUNT = 1000;

  /** Three years. */
  private static final long LONGEST_LIKELY_S = 100_000_000;

  private final Rows rows;
  private final long[] sums = new long[TraceColumn.values().length];

  /** Of the numbers for which neither the cell nor the mapping names a unit. */
  private final long[] largestBare = new long[sums.length];

  private final Map<TraceColumn, Map<String, BigDecimal>> unitsInCells =
      new EnumMap<>(TraceColumn.class);
  private final Set<TraceColumn> assumedColumns = EnumSet.noneOf(TraceColumn.class);
  private @Nullable DecimalMark decimalMark;

  NumberCells(Rows rows) {
    this.rows = rows;
  }

  /** A count that may be missing. */
  long whole(TraceColumn column, long min, long max, long otherwise) {
    return rows.isEmpty(column) ? otherwise : amount(column, min, max);
  }

  /**
   * The cell in the model's unit, to the nearest one. A unit in the cell wins over the mapping's.
   */
  long amount(TraceColumn column, long min, long max) {
    long amount = read(column, min, max, rows.layout.of(column).unit());
    sums[column.ordinal()] += amount;
    return amount;
  }

  /** Whether the cell is the sum of those above it. */
  boolean isSum(TraceColumn column) {
    return !rows.isEmpty(column)
        && read(column, 0, Long.MAX_VALUE, rows.layout.of(column).unit()) == sums[column.ordinal()];
  }

  /**
   * As {@link #amount}, with the unit to take where the cell names none; null for our column's own.
   */
  long read(TraceColumn column, long min, long max, @Nullable BigDecimal givenUnit) {
    String cell = rows.cell(column);
    long plain = plain(cell);
    long usual = column.units.usual;
    if (givenUnit == null && plain >= 0 && plain <= max / usual && plain * usual >= min) {
      noteBare(column, plain);
      return plain * usual;
    }
    int end = endOfNumber(cell);
    BigDecimal inCell = end == cell.length() ? null : unitNamed(column, cell.substring(end));
    BigDecimal number =
        number(column, inCell == null ? cell : cell.substring(0, end), inCell != null);
    BigDecimal unit = inCell != null ? inCell : givenUnit;
    BigDecimal size = unit != null ? unit : BigDecimal.valueOf(usual);
    BigDecimal value = number.multiply(size);
    checkRange(column, value, size, min, max);
    BigDecimal rounded = value.setScale(0, RoundingMode.HALF_UP);
    if (unit == null) {
      noteBare(column, number.setScale(0, RoundingMode.UP).longValue());
      // Arithmetic in floating point leaves such values as 459.99999999999994.
      if (usual == 1 && value.subtract(rounded).abs().doubleValue() > 1e-6) {
        throw rows.error(
            column, "expected a whole number, found " + Text.quote(cell) + unitAdvice(column));
      }
    }
    return rounded.longValueExact();
  }

  /** A price, perhaps with the sign of its currency; NaN if it is missing. */
  double price(TraceColumn column) {
    if (rows.isEmpty(column)) {
      return Double.NaN;
    }
    return decimal(
        column, rows.cell(column).replaceAll("^\\p{Sc}\\h?|\\h?\\p{Sc}$", ""), Integer.MAX_VALUE);
  }

  /** The part of the cell that is a number, from 0 to that. */
  double decimal(TraceColumn column, String text, long max) {
    BigDecimal value = number(column, text, true);
    checkRange(column, value, BigDecimal.ONE, 0, max);
    return value.doubleValue();
  }

  private static int endOfNumber(String cell) {
    int end = cell.length();
    while (end > 0 && !Character.isDigit(cell.charAt(end - 1))) {
      end--;
    }
    return end;
  }

  private @Nullable BigDecimal unitNamed(TraceColumn column, String suffix) {
    return unitsInCells
        .computeIfAbsent(column, first -> new HashMap<>())
        .computeIfAbsent(suffix, name -> column.units.sizeOf(name.replaceFirst("^\\h", "")));
  }

  private void noteBare(TraceColumn column, long number) {
    largestBare[column.ordinal()] = Math.max(largestBare[column.ordinal()], number);
  }

  private void checkRange(
      TraceColumn column, BigDecimal value, BigDecimal unit, long min, long max) {
    if (value.compareTo(BigDecimal.valueOf(min)) < 0) {
      throw rows.error(
          column,
          Text.quote(rows.cell(column)) + (min == 0 ? " is negative" : " is less than " + min));
    }
    if (value.compareTo(BigDecimal.valueOf(max)) > 0) {
      boolean time = column.units == Units.TIME;
      long limit =
          time ? max / 1000 : BigDecimal.valueOf(max).divideToIntegralValue(unit).longValue();
      throw rows.error(
          column,
          (Text.quote(rows.cell(column))
                  + " is "
                  + Limits.exceeded(limit, time ? "seconds" : "for this column"))
              + unitAdvice(column));
    }
  }

  private String unitAdvice(TraceColumn column) {
    String example =
        switch (column.units) {
          case CPU -> "in cores";
          case MEMORY -> "in bytes";
          case GPU_SHARE -> "in gpus";
          case TIME -> "in us";
          default -> "";
        };
    return example.isEmpty() || rows.layout.of(column).unit() != null
        ? ""
        : "; if the column has another unit, name it, as in "
            + rows.layout.settingFor(List.of(column), example);
  }

  private BigDecimal number(TraceColumn column, String text, boolean hasUnit) {
    if (rows.cell(column).isEmpty()) {
      throw rows.error(column, "is empty; expected " + column.units.wanted);
    }
    if (plain(text) >= 0) {
      return BigDecimal.valueOf(plain(text));
    }
    Numeral numeral = Numeral.parse(text);
    if (numeral == null) {
      List<String> units = column.units.names();
      throw rows.error(
          column,
          ("expected " + column.units.wanted + ", found " + Text.quote(rows.checked(column)))
              + (units.isEmpty() ? "" : "; the units are " + String.join(", ", units)));
    }
    BigDecimal value = numeral.certain();
    return value == null ? settle(numeral, text, column, hasUnit) : value;
  }

  private BigDecimal settle(Numeral numeral, String text, TraceColumn column, boolean hasUnit) {
    if (decimalMark == null) {
      decimalMark = new DecimalMark(rows.file, rows.layout);
    }
    Reading reading = decimalMark.read(text, column, hasUnit);
    String cell = Text.quote(rows.cell(column));
    if (reading == Reading.AMBIGUOUS) {
      throw rows.error(
          column,
          cell
              + " is ambiguous: its mark may be a decimal mark or a thousands separator;"
              + " write numbers without thousands separators, and not with exactly three decimals");
    }
    boolean decimal = reading == Reading.DECIMAL || reading == Reading.ASSUMED_DECIMAL;
    BigDecimal value =
        Objects.requireNonNull(
            decimal == text.contains(".") ? numeral.withPoint() : numeral.withComma());
    boolean assumed = reading == Reading.ASSUMED_DECIMAL || reading == Reading.ASSUMED_THOUSANDS;
    if (assumed && assumedColumns.add(column)) {
      rows.warn(
          (rows.nameOf(column)
                  + ": "
                  + cell
                  + " is read as "
                  + value.stripTrailingZeros().toPlainString())
              + ", and the column's other numbers likewise");
    }
    return value;
  }

  /**
   * One warning for each column whose bare numbers seem to be in another unit than they are read
   * in.
   */
  List<String> doubts() {
    List<String> doubts = new ArrayList<>();
    for (TraceColumn column : rows.file.listing().columns()) {
      String likely = largestBare[column.ordinal()] == 0 ? "" : likelyUnit(column);
      BigDecimal size = column.units.sizeOf(likely);
      if (size != null && size.compareTo(BigDecimal.valueOf(column.units.usual)) != 0) {
        doubts.add(
            (rows.nameOf(column) + ": bare numbers are read in " + column.units.usualName())
                + ("; to settle their unit, name it, as in "
                    + rows.layout.settingFor(List.of(column), "in " + likely)));
      }
    }
    return doubts;
  }

  private String likelyUnit(TraceColumn column) {
    String name = rows.nameOf(column);
    String named = ColumnHints.unitIn(name, column);
    long largest = largestBare[column.ordinal()];
    // Our own column's name states its unit, unless some cells show that it was filled from
    // elsewhere.
    if (name.equals(column.header)
        && column.units != Units.TIME
        && !unitsInCells.containsKey(column)) {
      return "";
    }
    if (!named.isEmpty() && !name.equals(column.header)) {
      return named;
    }
    return switch (column.units) {
      case CPU -> largest < LEAST_LIKELY_AMOUNT ? "cores" : "";
      case MEMORY -> largest < LEAST_LIKELY_AMOUNT ? "GiB" : "";
      case GPU_SHARE -> largest <= 100 ? "percent" : "";
      case TIME -> column == TraceColumn.DURATION && largest > LONGEST_LIKELY_S ? "ms" : "";
      default -> "";
    };
  }

  /** The value of bare digits, or of those that pandas ends with ".0"; else -1. */
  static long plain(String cell) {
    int end = cell.length() - (cell.endsWith(".0") ? 2 : 0);
    if (end == 0 || end > MAX_PLAIN_DIGITS) {
      return -1;
    }
    long value = 0;
    for (int i = 0; i < end; i++) {
      int digit = cell.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = value * 10 + digit;
    }
    return value;
  }
}
