package org.gpusweep.input.trace;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.gpusweep.input.text.Sheet;
import org.gpusweep.model.Suggestions;

/** One entry of {@code where}: keeps the rows whose column holds one of some values. */
final class RowFilter {
  private static final int MAX_REMEMBERED = 1000;

  private final String name;
  private final int index;
  private final List<String> values;
  private final Set<String> wanted = new HashSet<>();
  private final Set<String> found = new HashSet<>();
  private final Set<String> others = new HashSet<>();

  RowFilter(String name, int index, List<String> values) {
    this.name = name;
    this.index = index;
    this.values = values;
    values.forEach(value -> wanted.add(comparable(value)));
  }

  boolean keeps(Sheet row) {
    String cell = comparable(row.cell(index));
    if (wanted.contains(cell)) {
      found.add(cell);
      return true;
    }
    if (others.size() < MAX_REMEMBERED) {
      others.add(cell);
    }
    return false;
  }

  /** One line for each value that no row had, or that some rows spell a little differently. */
  List<String> misses() {
    Set<String> seen = new TreeSet<>();
    others.forEach(other -> seen.add(ColumnHints.shown(other)));
    List<String> misses = new ArrayList<>();
    for (String value : values) {
      if (!found.contains(comparable(value))) {
        misses.add(
            "where: no row has the "
                + Suggestions.unknown(name, value, seen).replaceFirst("unknown ", ""));
      } else {
        seen.stream()
            .filter(other -> loosely(other).equals(loosely(value)))
            .forEach(
                other ->
                    misses.add(
                        "where: rows whose "
                            + name
                            + " is '"
                            + other
                            + "' and not '"
                            + value
                            + "' are left out"));
      }
    }
    return misses;
  }

  private static String loosely(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKC)
        .toLowerCase(Locale.ROOT)
        .replaceAll("[\\s_-]|\\.$", "");
  }

  /** pandas writes 8 as 8.0 in a column that has gaps. */
  private static String comparable(String cell) {
    return cell.endsWith(".0") && NumberCells.plain(cell) >= 0
        ? cell.substring(0, cell.length() - 2)
        : cell;
  }
}
