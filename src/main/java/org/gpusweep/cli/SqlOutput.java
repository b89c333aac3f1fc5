package org.gpusweep.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.study.sweep.Query;
import org.jspecify.annotations.Nullable;

/** Prints a query's answer. CSV and JSON stream, and keep every digit. */
final class SqlOutput implements Query.Sink {
  static final int MAX_TABLE_ROWS = 10_000;

  private static final MathContext READABLE = new MathContext(6);

  private final Format format;
  private final PrintWriter out;
  private final CsvPrinter csv;
  private final ObjectMapper json = new ObjectMapper();
  private final List<String> names = new ArrayList<>();
  private TextTable table = new TextTable();
  private long rows;

  enum Format {
    TABLE,
    CSV,
    JSON
  }

  SqlOutput(Format format, PrintWriter out) {
    this.format = format;
    this.out = out;
    csv = new CsvPrinter(out);
  }

  @Override
  public void columns(List<String> columns) {
    // A join can give two columns one name, of which a JSON object would keep one.
    for (String column : columns) {
      String name = column;
      for (int copy = 2; names.contains(name); copy++) {
        name = column + "_" + copy;
      }
      names.add(name);
    }
    switch (format) {
      case TABLE -> table = new TextTable(names);
      case CSV -> csv.row(names);
      case JSON -> out.print("[");
    }
  }

  @Override
  public boolean row(List<@Nullable Object> cells) {
    rows++;
    switch (format) {
      case TABLE -> {
        if (rows > MAX_TABLE_ROWS) {
          return false;
        }
        table.row(cells.stream().map(this::readable).toList());
      }
      case CSV -> csv.row(cells.stream().map(this::flat).toList());
      case JSON -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (int i = 0; i < cells.size(); i++) {
          members.put(names.get(i), cells.get(i));
        }
        out.print((rows == 1 ? "\n" : ",\n") + toJson(members));
      }
    }
    // The reader may have gone, as head does. Asking flushes, so only the first rows each do.
    return (rows > 64 && rows % 1024 != 0) || !out.checkError();
  }

  /** False if rows were left out. */
  boolean finish() {
    if (format == Format.TABLE) {
      table.print(out);
    } else if (format == Format.JSON) {
      out.print(rows == 0 ? "]\n" : "\n]\n");
    }
    return format != Format.TABLE || rows <= MAX_TABLE_ROWS;
  }

  private @Nullable Object flat(@Nullable Object cell) {
    return cell instanceof List || cell instanceof Map ? toJson(cell) : cell;
  }

  /** Six significant digits, but every one before the point. */
  private @Nullable Object readable(@Nullable Object cell) {
    if (cell instanceof Double number && Double.isFinite(number) && Math.abs(number) < 1e15) {
      BigDecimal rounded =
          Math.abs(number) >= 1e5
              ? BigDecimal.valueOf(Math.round(number))
              : BigDecimal.valueOf(number).round(READABLE).stripTrailingZeros();
      return Math.abs(number) < 1e-6 ? rounded.toString() : rounded.toPlainString();
    }
    return flat(cell);
  }

  private String toJson(Object value) {
    try {
      return json.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("cells are plain values", e);
    }
  }
}
