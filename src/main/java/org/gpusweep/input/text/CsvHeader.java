package org.gpusweep.input.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * The header of a CSV file, found by the column names that it holds, below any title.
 *
 * @param line from 1
 * @param offset the number of characters before it
 * @param matches how many of the known names it holds
 * @param rowAboveLine a line above it that looks like data, or 0
 */
public record CsvHeader(int line, int offset, char separator, int matches, int rowAboveLine) {
  /** How much of a file is searched. */
  public static final int SEARCHED_CHARS = 1 << 16;

  private static final int SEARCHED_LINES = 100;
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  /** The first line that holds the most known names, if it holds at least that many. */
  public static Optional<CsvHeader> find(String head, Collection<String> known, int least) {
    List<String> lines = head.lines().limit(SEARCHED_LINES).toList();
    CsvHeader best = new CsvHeader(0, 0, ',', least - 1, 0);
    int offset = 0;
    for (int i = 0; i < lines.size(); i++) {
      for (char separator : SEPARATORS) {
        // A comment that lists the columns must not win over the header below it.
        int matches = matches(lines.get(i), separator, known);
        boolean replacesComment = best.line > 0 && lines.get(best.line - 1).startsWith("#");
        if (matches > best.matches || (matches == best.matches && replacesComment)) {
          best = new CsvHeader(i + 1, offset, separator, matches, rowAmong(lines, i, separator));
        }
      }
      offset += lines.get(i).length() + 1;
    }
    return best.line == 0 ? Optional.empty() : Optional.of(best);
  }

  /** A column's name in lower case with underscores: {@code cpu_milli} for {@code CPU Milli}. */
  public static String normalise(String cell) {
    String name = Csv.trim(cell.replace('"', ' ').replace('\'', ' '));
    name = name.startsWith("#") ? Csv.trim(name.substring(1)) : name;
    return name.toLowerCase(Locale.ROOT)
        .replace(' ', '_')
        .replace('\u00a0', '_')
        .replace('\n', '_')
        .replace('-', '_');
  }

  private static int matches(String line, char separator, Collection<String> known) {
    Set<String> found = new HashSet<>();
    for (String cell : split(line, separator)) {
      String name = normalise(cell);
      if (known.contains(name)) {
        found.add(name);
      }
    }
    return found.size();
  }

  /** Sorting a file with its header leaves rows above that, which must not pass for a title. */
  private static int rowAmong(List<String> lines, int end, char separator) {
    int width = split(lines.get(end), separator).size();
    for (int i = 0; i < end; i++) {
      List<String> cells = split(lines.get(i), separator);
      int numbers = 0;
      for (String cell : cells) {
        numbers += Numeral.parse(normalise(cell)) == null ? 0 : 1;
      }
      if (cells.size() == width && numbers >= 3 && numbers < width) {
        return i + 1;
      }
    }
    return 0;
  }

  private static List<String> split(String line, char separator) {
    List<String> cells = new ArrayList<>();
    int start = 0;
    for (int end = line.indexOf(separator); end >= 0; end = line.indexOf(separator, start)) {
      cells.add(line.substring(start, end));
      start = end + 1;
    }
    cells.add(line.substring(start));
    return cells;
  }
}
