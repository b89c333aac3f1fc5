package org.gpusweep.input.trace;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.gpusweep.input.text.Csv;
import org.gpusweep.input.text.CsvHeader;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Numeral;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.trace.DecimalMark.Reading;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;

/** The rows of a trace, with checked access to the cells that nodes and pods have in common. */
final class Rows implements AutoCloseable {
  private static final long MIB = 1 << 20;
  private static final int MAX_PLAIN_DIGITS = 15;

  /** How pandas, R, spreadsheets and databases write a missing value. */
  private static final Set<String> MISSING =
      Set.of("na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "<none>", "null", "\\n", "-");

  private static final Set<String> TOTALS = Set.of("total", "totals", "sum", "grand total");

  private final Source source;
  private final CsvHeader header;
  private final Csv csv;
  private final TraceLayout layout;
  private final TraceColumn nameColumn;
  private final Map<String, Integer> lineOfName = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final Set<TraceColumn> assumedColumns = EnumSet.noneOf(TraceColumn.class);
  private @Nullable DecimalMark decimalMark;
  private long totalCpuMilli;
  private long totalMemoryBytes;

  /** The first required column holds the names. */
  Rows(
      Source source,
      List<TraceColumn> required,
      List<TraceColumn> optional,
      int maxRows,
      String unit) {
    this.source = source;
    nameColumn = required.get(0);
    header = TraceLayout.header(source, required);
    Csv.checkSize(source, header, maxRows, unit);
    csv = Csv.open(source, header);
    try {
      layout = new TraceLayout(source.label(), header.line(), csv.columns(), required, optional);
    } catch (InputException e) {
      csv.close();
      throw e;
    }
    warnings.addAll(layout.warnings());
  }

  boolean next() {
    while (csv.next()) {
      if (!isTotal()) {
        return true;
      }
      warnings.add(source.label() + ":" + csv.line() + ": a row of totals is left out");
    }
    return false;
  }

  private boolean isTotal() {
    String name = cell(nameColumn);
    return name.length() <= "grand total".length()
        && !lineOfName.isEmpty()
        && TOTALS.contains(name.toLowerCase(Locale.ROOT))
        && (isEmpty(TraceColumn.CPU_MILLI)
            || whole(TraceColumn.CPU_MILLI, 0, Long.MAX_VALUE) == totalCpuMilli);
  }

  int line() {
    return csv.line();
  }

  /** Call it after the last row. */
  List<String> warnings() {
    List<String> all = new ArrayList<>(warnings);
    if (csv.shortRowLine() > 0) {
      all.add(
          (source.label() + ":" + csv.shortRowLine())
              + ": the row has fewer cells than the header; its last columns are read as empty");
    }
    return all;
  }

  InputException error(TraceColumn column, String cause) {
    return InputException.at(source.label(), csv.line(), column.header, cause);
  }

  String cell(TraceColumn column) {
    return csv.cell(layout.indexOf(column));
  }

  boolean isEmpty(TraceColumn column) {
    String cell = cell(column);
    return cell.isEmpty()
        || (cell.length() <= "<none>".length()
            && !Character.isDigit(cell.charAt(0))
            && MISSING.contains(cell.toLowerCase(Locale.ROOT)));
  }

  /** The row's name, which no other row may have. */
  String name() {
    String name = checked(nameColumn);
    if (name.isEmpty()) {
      throw error(nameColumn, "is empty");
    }
    if (name.startsWith("#") && layout.indexOf(nameColumn) == 0) {
      throw error(nameColumn, Text.quote(name) + " looks commented out; delete the row or the '#'");
    }
    Integer earlier = lineOfName.putIfAbsent(name, csv.line());
    if (earlier != null) {
      throw error(nameColumn, "duplicate name " + Text.quote(name) + ", first on line " + earlier);
    }
    return name;
  }

  /** Text that many rows repeat, as one shared string; empty for a missing value. */
  String text(TraceColumn column) {
    return isEmpty(column) ? "" : texts.computeIfAbsent(checked(column), text -> text);
  }

  private String checked(TraceColumn column) {
    String cell = cell(column);
    if (cell.length() > Limits.MAX_NAME_CHARS) {
      throw error(column, Limits.exceeded(Limits.MAX_NAME_CHARS, "characters"));
    }
    if (Text.isDamaged(cell)) {
      throw error(column, Text.quote(cell) + " " + Text.DAMAGED);
    }
    for (int i = 0; i < cell.length(); i++) {
      if (cell.charAt(i) < ' ') {
        String what =
            cell.charAt(i) == '\n' ? "a line break; is a quote misplaced?" : "a control character";
        throw error(column, Text.quote(cell) + " holds " + what);
      }
    }
    return cell;
  }

  long cpuMilli() {
    long milli = whole(TraceColumn.CPU_MILLI, 0, Limits.MAX_CPU_MILLI);
    totalCpuMilli += milli;
    return milli;
  }

  /** A fraction of a MiB is kept, to the nearest byte. */
  long memoryBytes() {
    long bytes = scaled(TraceColumn.MEMORY_MIB, MIB, Limits.MAX_MEMORY_BYTES, "a number of MiB");
    totalMemoryBytes += bytes;
    if (totalMemoryBytes > Limits.MAX_TOTAL_MEMORY_BYTES) {
      throw error(
          TraceColumn.MEMORY_MIB,
          "the rows so far sum to " + Limits.exceeded(Limits.MAX_TOTAL_MEMORY_BYTES / MIB, "MiB"));
    }
    return bytes;
  }

  long whole(TraceColumn column, long min, long max) {
    long plain = plain(cell(column));
    if (plain >= Math.max(0, min) && plain <= max) {
      return plain;
    }
    BigDecimal value = number(column, "a whole number");
    checkRange(column, value, min, max);
    // Arithmetic in floating point leaves such values as 459.99999999999994.
    BigDecimal whole = value.setScale(0, RoundingMode.HALF_EVEN);
    if (value.subtract(whole).abs().doubleValue() > 1e-6) {
      throw error(column, "expected a whole number, found " + Text.quote(cell(column)));
    }
    return whole.longValueExact();
  }

  /** A number from zero up, in a unit that is this many times smaller than the column's. */
  long scaled(TraceColumn column, long factor, long max, String wanted) {
    long plain = plain(cell(column));
    if (plain >= 0 && plain <= max / factor) {
      return plain * factor;
    }
    BigDecimal value = number(column, wanted);
    checkRange(column, value, 0, max / factor);
    return value.multiply(BigDecimal.valueOf(factor)).setScale(0, RoundingMode.HALF_UP).longValue();
  }

  private void checkRange(TraceColumn column, BigDecimal value, long min, long max) {
    String cell = Text.quote(cell(column));
    if (value.compareTo(BigDecimal.valueOf(min)) < 0) {
      throw error(column, cell + (min == 0 ? " is negative" : " is less than " + min));
    }
    if (value.compareTo(BigDecimal.valueOf(max)) > 0) {
      String unit = column.kind == TraceColumn.Kind.SECONDS ? "seconds" : "for this column";
      throw error(column, cell + " is " + Limits.exceeded(max, unit));
    }
  }

  private BigDecimal number(TraceColumn column, String wanted) {
    String cell = cell(column);
    if (cell.isEmpty()) {
      throw error(column, "is empty; expected " + wanted);
    }
    Numeral numeral = Numeral.parse(cell);
    if (numeral == null) {
      throw error(column, "expected " + wanted + ", found " + Text.quote(checked(column)));
    }
    BigDecimal value = numeral.certain();
    return value == null ? settle(numeral, cell, column) : value;
  }

  private BigDecimal settle(Numeral numeral, String cell, TraceColumn column) {
    if (decimalMark == null) {
      decimalMark = new DecimalMark(source, header, layout);
    }
    Reading reading = decimalMark.read(cell, column);
    if (reading == Reading.AMBIGUOUS) {
      throw error(
          column,
          Text.quote(cell)
              + " is ambiguous: its mark may be a decimal mark or a thousands separator;"
              + " write numbers without thousands separators, and not with exactly three decimals");
    }
    boolean decimal = reading == Reading.DECIMAL || reading == Reading.ASSUMED_DECIMAL;
    BigDecimal value =
        Objects.requireNonNull(
            decimal == cell.contains(".") ? numeral.withPoint() : numeral.withComma());
    boolean assumed = reading == Reading.ASSUMED_DECIMAL || reading == Reading.ASSUMED_THOUSANDS;
    if (assumed && assumedColumns.add(column)) {
      warnings.add(
          (source.label() + ":" + csv.line() + ": " + column.header + ": " + Text.quote(cell))
              + (" is read as " + value.stripTrailingZeros().toPlainString())
              + ", and the column's other numbers likewise");
    }
    return value;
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

  @Override
  public void close() {
    csv.close();
  }
}
