package org.gpusweep.input.trace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Sheet;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;

/** The rows of a trace that count, with checked access to their text. */
final class Rows implements AutoCloseable {
  /** How pandas, R, spreadsheets and databases write a missing value. */
  private static final Set<String> MISSING =
      Set.of("na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "<none>", "null", "\\n", "-");

  private static final Set<String> TOTALS = Set.of("total", "totals", "sum", "grand total");

  final TraceFile file;
  final TraceLayout layout;
  final NumberCells numbers = new NumberCells(this);

  private final Tallies tallies = new Tallies();
  private final Sheet sheet;
  private final TraceColumn nameColumn;
  private final List<TraceColumn> ofJobsThatRan;
  private final List<RowFilter> filters = new ArrayList<>();
  private final Map<String, Integer> lineOfName = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private int seen;
  private int kept;
  private long made;
  private long totalMemoryBytes;

  Rows(TraceFile file) {
    this.file = file;
    nameColumn = file.listing().columns().get(0);
    sheet = file.open();
    try {
      layout = new TraceLayout(sheet, file.listing(), file.options());
      for (Map.Entry<String, List<String>> entry : file.options().where().entrySet()) {
        filters.add(
            new RowFilter(entry.getKey(), layout.indexOf(entry.getKey()), entry.getValue()));
      }
    } catch (InputException e) {
      sheet.close();
      throw e;
    }
    ofJobsThatRan = new ArrayList<>(file.options().format().ofJobsThatRan());
    ofJobsThatRan.removeIf(column -> !layout.has(column));
    warnings.addAll(layout.warnings());
  }

  boolean next() {
    while (sheet.next()) {
      seen++;
      if (!isWanted()) {
        continue;
      }
      if (!hasRun()) {
        tallies.add(sheet, "jobs are left out because the file does not say that they ran");
      } else if (isTotal()) {
        warn("a row of totals is left out");
      } else {
        kept++;
        return true;
      }
    }
    return false;
  }

  private boolean isWanted() {
    boolean wanted = true;
    for (RowFilter filter : filters) {
      wanted &= filter.keeps(sheet);
    }
    return wanted;
  }

  private boolean hasRun() {
    for (TraceColumn column : ofJobsThatRan) {
      if (isEmpty(column)) {
        return false;
      }
    }
    return true;
  }

  private boolean isTotal() {
    String name = cell(nameColumn);
    if (kept == 0
        || name.length() > "grand total".length()
        || !TOTALS.contains(name.toLowerCase(Locale.ROOT))) {
      return false;
    }
    TraceColumn summed =
        layout.has(TraceColumn.CPU_MILLI) ? TraceColumn.CPU_MILLI : file.listing().needed().get(0);
    // A list of outages has nothing to add up.
    return summed.units != Units.TEXT
        && (isEmpty(summed) || numbers.isSum(summed) || numbers.isSum(TraceColumn.COUNT));
  }

  /** Counts the nodes or pods that the row stands for, before they are made. */
  void countMade(long count, long memoryBytes) {
    made += count;
    if (made > file.listing().maxRows()) {
      throw InputException.at(
          sheet.file(),
          line(),
          "the rows so far make "
              + Limits.exceeded(file.listing().maxRows(), file.listing().items()));
    }
    if (memoryBytes > (Limits.MAX_TOTAL_MEMORY_BYTES - totalMemoryBytes) / Math.max(1, count)) {
      throw error(
          TraceColumn.MEMORY_MIB,
          "the rows so far sum to " + Limits.exceeded(Limits.MAX_TOTAL_MEMORY_BYTES >> 20, "MiB"));
    }
    totalMemoryBytes += count * memoryBytes;
  }

  /**
   * Call it after the last row.
   *
   * @return the warnings
   * @throws InputException if the rows made nothing
   */
  List<String> finish() {
    List<String> misses = filters.stream().flatMap(filter -> filter.misses().stream()).toList();
    if (made == 0) {
      List<String> causes = new ArrayList<>(seen == 0 ? sheet.warnings() : misses);
      causes.addAll(tallies.lines());
      causes.add(
          "no "
              + file.listing().item()
              + (filters.isEmpty() ? " follows the header" : " meets all of where"));
      throw new InputException(
          file.source().label()
              + ": the "
              + file.listing().whole()
              + " is empty: "
              + causes.get(0));
    }
    numbers.doubts().forEach(this::warnOfFile);
    misses.forEach(this::warnOfFile);
    warnings.addAll(tallies.lines());
    warnings.addAll(sheet.warnings());
    return warnings;
  }

  int line() {
    return sheet.line();
  }

  void warn(String warning) {
    warnings.add(sheet.file() + ":" + line() + ": " + warning);
  }

  void warnOfFile(String warning) {
    warnings.add(file.source().label() + ": " + warning);
  }

  /** Counts the row toward one warning for all that are like it. */
  void tally(String what) {
    tallies.add(sheet, what);
  }

  /** A fault in a cell, under the name that the file gives its column. */
  InputException error(TraceColumn column, String cause) {
    return InputException.at(sheet.file(), line(), nameOf(column), cause);
  }

  String nameOf(TraceColumn column) {
    return layout.has(column) ? layout.of(column).name() : column.header;
  }

  String cell(TraceColumn column) {
    return sheet.cell(layout.of(column).index());
  }

  boolean isEmpty(TraceColumn column) {
    String cell = cell(column);
    return cell.isEmpty()
        || (cell.length() <= "<none>".length()
            && !Character.isDigit(cell.charAt(0))
            && MISSING.contains(cell.toLowerCase(Locale.ROOT)));
  }

  /**
   * The row's name, which no other row may have. Without such a column, names keep the order of
   * rows.
   */
  String name() {
    if (!layout.has(nameColumn)) {
      return "row-" + Integer.toString(10_000_000 + seen).substring(1);
    }
    String name = checked(nameColumn);
    if (name.isEmpty()) {
      throw error(nameColumn, "is empty");
    }
    if (name.startsWith("#") && layout.of(nameColumn).index() == 0) {
      throw error(nameColumn, Text.quote(name) + " looks commented out; delete the row or the '#'");
    }
    Integer earlier = lineOfName.putIfAbsent(name, line());
    if (earlier != null) {
      throw error(nameColumn, "duplicate name " + Text.quote(name) + ", first on line " + earlier);
    }
    return name;
  }

  /** The name of one of the several that a row makes. Call it after the last row. */
  String memberName(String rowName, int index, int count) {
    String digits = Integer.toString(index);
    String name =
        rowName + "-" + "0".repeat(Integer.toString(count - 1).length() - digits.length()) + digits;
    Integer line = lineOfName.get(name);
    if (line != null) {
      throw InputException.at(
          file.source().label(),
          line,
          nameOf(nameColumn),
          Text.quote(name)
              + " is also the name of one of the "
              + file.listing().items()
              + " that the row "
              + Text.quote(rowName)
              + " makes; rename either");
    }
    return name;
  }

  /** Text that many rows repeat, as one shared string; empty for a missing value. */
  String text(TraceColumn column) {
    return isEmpty(column) ? "" : texts.computeIfAbsent(checked(column), text -> text);
  }

  /** A cell that is fit to be shown and kept. */
  String checked(TraceColumn column) {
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

  @Override
  public void close() {
    sheet.close();
  }
}
