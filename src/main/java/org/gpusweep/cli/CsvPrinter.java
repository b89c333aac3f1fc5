package org.gpusweep.cli;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * CSV in which text stays text: a cell that a spreadsheet would run as a formula gets a leading
 * apostrophe. Numbers are written without an exponent, and null is an empty cell.
 */
final class CsvPrinter {
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private final PrintWriter out;

  CsvPrinter(PrintWriter out) {
    this.out = out;
  }

  void row(List<?> cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < cells.size(); i++) {
      line.append(i == 0 ? "" : ",").append(cell(cells.get(i)));
    }
    out.write(line.append('\n').toString());
  }

  private static String cell(@Nullable Object value) {
    if (value == null) {
      return "";
    }
    String text = value.toString();
    if (value instanceof Number) {
      return text.indexOf('E') < 0 ? text : new BigDecimal(text).toPlainString();
    }
    if (!text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0) {
      text = "'" + text;
    }
    for (int i = 0; i < text.length(); i++) {
      if (",;\t\"\r\n".indexOf(text.charAt(i)) >= 0) {
        return '"' + text.replace("\"", "\"\"") + '"';
      }
    }
    return text;
  }
}
