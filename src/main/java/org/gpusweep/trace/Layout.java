package org.gpusweep.trace;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.gpusweep.input.CsvHeader;
import org.gpusweep.input.Source;
import org.gpusweep.input.Text;
import org.gpusweep.model.InputException;

/** Where in a file's rows each column stands. */
final class Layout {
  private static final List<String> KNOWN = Column.headers(List.of(Column.values()));

  private final Map<Column, Integer> indices = new EnumMap<>(Column.class);
  private final List<String> warnings = new ArrayList<>();

  Layout(String file, int line, List<String> names, List<Column> required, List<Column> optional) {
    List<String> others = names.stream().filter(name -> !KNOWN.contains(name)).toList();
    for (List<Column> columns : List.of(required, optional)) {
      for (Column column : columns) {
        int index = names.indexOf(column.header);
        if (index != names.lastIndexOf(column.header)) {
          throw InputException.at(file, line, column.header, "the header has this column twice");
        }
        indices.put(column, index);
      }
    }
    for (Column column : required) {
      if (indexOf(column) < 0) {
        String hint = hint(column, names, others, required);
        throw InputException.at(file, line, column.header, "this column is missing; " + hint);
      }
    }
    for (Column column : optional) {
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
  static CsvHeader header(Source source, List<Column> required) {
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
                        + String.join(", ", Column.headers(required))
                        + ", separated by commas, semicolons or tabs"));
  }

  /** -1 for a column that the file lacks. */
  int indexOf(Column column) {
    return indices.getOrDefault(column, -1);
  }

  List<String> warnings() {
    return warnings;
  }

  private static String hint(
      Column missing, List<String> names, List<String> others, List<Column> required) {
    boolean wantsNodes = required.equals(Column.OF_NODES);
    if (names.containsAll(Column.headers(wantsNodes ? Column.OF_PODS : Column.OF_NODES))) {
      return wantsNodes
          ? "this is a list of pods, but nodes are needed here"
          : "this is a list of nodes, but pods are needed here";
    }
    return misspelling(missing, others)
        .map(name -> "is " + Text.quote(name) + " meant for it?")
        .orElse("the header needs " + String.join(", ", Column.headers(required)));
  }

  /** A name that differs by a slip or two, or by a short suffix such as a unit. */
  private static Optional<String> misspelling(Column column, List<String> others) {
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
