package org.gpusweep.input.trace;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.input.text.CsvHeader;
import org.gpusweep.input.text.Sheet;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;

/** Where in a file's rows each of our columns stands. */
final class TraceLayout {
  /** In a mapping, this leaves one of our columns unread. */
  private static final String NONE = "none";

  /** What the openb trace and pandas add, which tells nothing of placement. */
  private static final Set<String> HARMLESS =
      Set.of("", "qos", "pod_phase", "unnamed:_0", "__index_level_0__");

  private final String file;
  private final int line;
  private final List<String> header;
  private final Listing listing;
  private final List<TraceColumn> ours;
  private final TraceOptions options;
  private final Map<TraceColumn, MappedColumn> mapped = new EnumMap<>(TraceColumn.class);

  TraceLayout(Sheet sheet, Listing listing, TraceOptions options) {
    file = sheet.file();
    line = sheet.line();
    header = sheet.columns();
    this.listing = listing;
    ours = listing.columns();
    this.options = options;
    for (String name : options.columns().keySet()) {
      if (!TraceColumn.headers(ours).contains(name)) {
        throw new InputException(
            (listing.setting()
                    + ": "
                    + Suggestions.unknown("column", name, TraceColumn.headers(ours)))
                + " (ours goes before the colon, and the file's after it)");
      }
    }
    for (TraceColumn column : ours) {
      String text = options.columns().get(column.header);
      if (text != null) {
        mapped.put(column, text.equals(NONE) ? MappedColumn.ABSENT : given(column, text));
      }
    }
    if (options.format() == TraceFormat.OPENB) {
      mapByName();
    } else {
      mapByFormat();
    }
    mapped.values().forEach(column -> checkSingle(column.name(), column.index()));
    for (TraceColumn column : listing.needed()) {
      if (!mapped.containsKey(column)) {
        throw fault(column.header, "this column is missing; " + hints().forMissing(column));
      }
    }
  }

  private MappedColumn given(TraceColumn column, String text) {
    MappedColumn found;
    try {
      found = MappedColumn.parse(column, text, header);
    } catch (IllegalArgumentException e) {
      throw new InputException(listing.setting() + ": " + column.header + ": " + e.getMessage(), e);
    }
    if (found.index() < 0) {
      throw unknown(listing.setting() + ": " + column.header, found.name());
    }
    return found;
  }

  /** A column that the user gave another meaning does not keep that of its name. */
  private void mapByName() {
    for (TraceColumn column : ours) {
      String name = column == TraceColumn.SN && !header.contains("sn") ? "name" : column.header;
      if (header.contains(name) && !isRead(name)) {
        mapped.putIfAbsent(column, new MappedColumn(name, header.indexOf(name), null, "", false));
      }
    }
  }

  private void mapByFormat() {
    TraceFormat format = options.format();
    for (String name : format.needed()) {
      if (!header.contains(name)) {
        throw fault(name, "this column is missing, and the format " + format.word() + " needs it");
      }
    }
    Map<String, String> columns = format.columns();
    for (TraceColumn column : ours) {
      String text = columns.get(column.header);
      if (text != null) {
        mapped.putIfAbsent(column, MappedColumn.parse(column, text, header));
      }
    }
  }

  private void checkSingle(String name, int index) {
    if (index >= 0 && !name.isEmpty() && index != header.lastIndexOf(name)) {
      throw fault(name, "the header has this column twice");
    }
  }

  MappedColumn of(TraceColumn column) {
    return mapped.getOrDefault(column, MappedColumn.ABSENT);
  }

  boolean has(TraceColumn column) {
    return of(column).index() >= 0;
  }

  /** The place of a column that {@code where} names: the file's of that name, or else ours. */
  int indexOf(String given) {
    String name = CsvHeader.normalise(given);
    if (header.contains(name)) {
      checkSingle(name, header.indexOf(name));
      return header.indexOf(name);
    }
    return ours.stream()
        .filter(column -> column.header.equals(name) && has(column))
        .map(column -> of(column).index())
        .findFirst()
        .orElseThrow(() -> unknown("where", name));
  }

  /** The setting that would read one of our columns in this way, such as {@code in ms}. */
  String settingFor(List<TraceColumn> columns, String how) {
    Map<TraceColumn, String> changes = new EnumMap<>(TraceColumn.class);
    for (TraceColumn column : columns) {
      if (has(column)) {
        changes.put(
            column, of(column).name() + " " + how + (of(column).perJob() ? " per job" : ""));
      }
    }
    return listing.setting().isEmpty()
        ? "a file with times such as 2024-05-31T14:00:00Z"
        : hints().line(changes);
  }

  List<String> warnings() {
    String place = file + ":" + line + ": ";
    if (options.format() == TraceFormat.OPENB) {
      List<String> unread = unread();
      options.where().keySet().forEach(name -> unread.remove(CsvHeader.normalise(name)));
      return unread.isEmpty() ? List.of() : List.of(place + hints().forUnread(unread));
    }
    List<String> lost = options.format().notModelled().stream().filter(header::contains).toList();
    return lost.isEmpty()
        ? List.of()
        : List.of(
            place
                + "not modelled, so pods may pack more tightly than they did: "
                + String.join(", ", lost));
  }

  private List<String> unread() {
    List<String> unread = new ArrayList<>();
    for (String name : header) {
      boolean refused = NONE.equals(options.columns().get(name));
      if (!isRead(name) && !HARMLESS.contains(name) && !refused) {
        unread.add(name);
      }
    }
    return unread;
  }

  private boolean isRead(String name) {
    for (MappedColumn column : mapped.values()) {
      if (column.name().equals(name)) {
        return true;
      }
    }
    return false;
  }

  private ColumnHints hints() {
    List<TraceColumn> wanted = ours.stream().filter(column -> !mapped.containsKey(column)).toList();
    return new ColumnHints(listing.setting(), options.columns(), header, unread(), wanted);
  }

  private InputException unknown(String setting, String name) {
    List<String> names = header.stream().map(ColumnHints::shown).toList();
    return fault(setting, Suggestions.unknown("column", name, names));
  }

  private InputException fault(String field, String cause) {
    return InputException.at(file, line, field, cause);
  }
}
