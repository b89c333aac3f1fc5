package org.gpusweep.input.trace;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.gpusweep.input.text.CsvHeader;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;

/** Where in a file's rows each column stands. */
final class TraceLayout {
  private static final List<String> KNOWN = TraceColumn.headers(List.of(TraceColumn.values()));

  private final Map<TraceColumn, Integer> indices = new EnumMap<>(TraceColumn.class);
  private final List<String> warnings = new ArrayList<>();

  TraceLayout(
      String file,
      int line,
      List<String> names,
      List<TraceColumn> required,
      List<TraceColumn> optional) {
    List<String> others = names.stream().filter(name -> !KNOWN.contains(name)).toList();
    for (List<TraceColumn> columns : List.of(required, optional)) {
      for (TraceColumn column : columns) {
        int index = names.indexOf(column.header);
        if (index != names.lastIndexOf(column.header)) {
          throw InputException.at(file, line, column.header, "the header has this column twice");
        }
        indices.put(column, index);
      }
    }
    for (TraceColumn column : required) {
      if (indexOf(column) < 0) {
        String hint = hint(column, names, others, required);
        throw InputException.at(file, line, column.header, "this column is missing; " + hint);
      }
    }
    for (TraceColumn column : optional) {
      if (indexOf(column) < 0) {
        misspelling(column, others)
            .ifPresent(
                name ->
                    warnings.add(
                        (file + ":" + line + ": column " + Text.quote(name))
                            + (" is not read; did you mean '" + column.header + "'?")));
      }
    }
  }

  static Optional<CsvHeader> findHeader(String head) {
    return CsvHeader.find(head, KNOWN);
  }

  /** The header of a file that must be a trace with these columns. */
  static CsvHeader header(Source source, List<TraceColumn> required) {
    String head = Text.head(source, CsvHeader.SEARCHED_CHARS);
    if (head.isBlank()) {
      throw new InputException(source.label() + ": the file is empty");
    }
    return findHeader(head)
        .orElseThrow(
            () ->
                InputException.at(
                    source.label(),
                    1,
                    "no header found; expected the columns "
                        + String.join(", ", TraceColumn.headers(required))
                        + ", separated by commas, semicolons or tabs"));
  }

  /** -1 for a column that the file lacks. */
  int indexOf(TraceColumn column) {
    return indices.getOrDefault(column, -1);
  }

  List<String> warnings() {
    return warnings;
  }

  private static String hint(
      TraceColumn missing, List<String> names, List<String> others, List<TraceColumn> required) {
    boolean wantsNodes = required.equals(TraceColumn.OF_NODES);
    if (names.containsAll(
        TraceColumn.headers(wantsNodes ? TraceColumn.OF_PODS : TraceColumn.OF_NODES))) {
      return wantsNodes
          ? "this is a list of pods, but nodes are needed here"
          : "this is a list of nodes, but pods are needed here";
    }
    return misspelling(missing, others)
        .map(name -> "is " + Text.quote(name) + " meant for it?")
        .orElse("the header needs " + String.join(", ", TraceColumn.headers(required)));
  }

  /** A name that differs by a slip or two, or by a short suffix such as a unit. */
  private static Optional<String> misspelling(TraceColumn column, List<String> others) {
    int slips = column.header.length() > 5 ? 2 : 1;
    for (String name : others) {
      int longer = name.length() - column.header.length();
      if ((name.startsWith(column.header) && longer <= "_seconds".length())
          || (Math.abs(longer) <= slips
              && LevenshteinDistance.getDefaultInstance().apply(name, column.header) <= slips)) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }
}
