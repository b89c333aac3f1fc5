package org.gpusweep.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Aligned columns for people to read. A column of numbers is aligned to the right. */
final class TextTable {
  private static final Pattern NUMBER = Pattern.compile("-?|[-+±]?[0-9][0-9,.eE+-]*( ?%| s)?");

  private final List<String> header;
  private final List<List<String>> rows = new ArrayList<>();

  TextTable(String... header) {
    this(List.of(header));
  }

  TextTable(List<String> header) {
    this.header = header.stream().map(Console::oneLine).toList();
  }

  /** A null cell is left blank. */
  TextTable row(@Nullable Object... cells) {
    return row(Arrays.asList(cells));
  }

  TextTable row(List<?> cells) {
    if (cells.size() != header.size()) {
      throw new IllegalArgumentException(cells + " does not fit " + header);
    }
    rows.add(cells.stream().map(cell -> cell == null ? "" : Console.oneLine("" + cell)).toList());
    return this;
  }

  /** A header of empty names is not printed. */
  void print(PrintWriter out) {
    int[] widths = header.stream().mapToInt(TextTable::width).toArray();
    boolean[] numeric = new boolean[widths.length];
    Arrays.fill(numeric, true);
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], width(row.get(i)));
        numeric[i] &= NUMBER.matcher(row.get(i)).matches();
      }
    }
    if (!String.join("", header).isEmpty()) {
      out.println(line(header, widths, numeric));
    }
    rows.forEach(row -> out.println(line(row, widths, numeric)));
  }

  private static String line(List<String> cells, int[] widths, boolean[] numeric) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(widths[i] - width(cells.get(i)));
      line.append(numeric[i] ? padding + cells.get(i) : cells.get(i) + padding).append("  ");
    }
    return line.toString().stripTrailing();
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
