package org.gpusweep.cli;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * CSV in which text stays text: a cell that a spreadsheet would run as a formula gets a leading
 * apostrophe. Numbers are written without an exponent, and null is an empty cell.
 */
final class CsvPrinter {
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private final CsvGenerator out;

  CsvPrinter(PrintWriter writer) {
    try {
      out =
          CsvFactory.builder()
              .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
              .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
              .build()
              .createGenerator(writer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void row(List<?> cells) {
    try {
      out.writeStartArray();
      for (Object value : cells) {
        String text = cell(value);
        // Some spreadsheets split at these too, and would run what follows as a formula.
        out.configure(
            CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS, text.contains(";") || text.contains("\t"));
        out.writeString(text);
      }
      out.writeEndArray();
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String cell(@Nullable Object value) {
    String text = value == null ? "" : value.toString();
    if (value instanceof Number) {
      return text.indexOf('E') < 0 ? text : new BigDecimal(text).toPlainString();
    }
    return !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
  }
}
