package org.gpusweep.input.text;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.InputException;

/** The rows of a CSV file, one at a time. Blank rows and repeats of the header are left out. */
public final class Csv implements Sheet {
  private final Source source;
  private final CsvHeader header;
  private final TextReader text;
  private final CsvParser parser;
  private final List<String> cells = new ArrayList<>();
  private List<String> headerCells = List.of();
  private List<String> columns = List.of();
  private int line;
  private int firstRowWidth;
  private int shortRowLine;

  private Csv(Source source, CsvHeader header, TextReader text, boolean quotes) throws IOException {
    this.source = source;
    this.header = header;
    this.text = text;
    text.limitLines();
    text.skip(header.offset());
    parser = CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build().createParser(text);
    CsvSchema schema = CsvSchema.emptySchema().withColumnSeparator(header.separator());
    parser.setSchema(quotes ? schema : schema.withoutQuoteChar());
    line = header.line();
  }

  /**
   * Opens a file just below its header.
   *
   * @param quotes false for a program that never quotes a cell, so that a quote is part of one
   */
  public static Csv open(Source source, CsvHeader header, boolean quotes) {
    if (header.rowAboveLine() > 0) {
      throw InputException.at(
          source.label(),
          header.rowAboveLine(),
          "this row stands above the header on line " + header.line() + "; move the header up");
    }
    try {
      TextReader text = Text.open(source);
      try {
        Csv csv = new Csv(source, header, text, quotes);
        csv.readRow();
        csv.headerCells = List.copyOf(csv.cells);
        csv.columns = csv.cells.stream().map(CsvHeader::normalise).toList();
        return csv;
      } catch (IOException | RuntimeException e) {
        text.close();
        throw e;
      }
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }

  /** Refuses a file of too many bytes or rows, before any memory is spent on them. */
  public static void checkSize(Source source, int headerLine, int maxRows, String unit) {
    try {
      if (Text.checkSize(source, Limits.MAX_CSV_BYTES) <= maxRows) {
        return;
      }
      try (TextReader text = Text.open(source)) {
        text.limitLines();
        char[] buffer = new char[1 << 16];
        long rows = -headerLine;
        char last = '\n';
        for (int count = 0; count >= 0; count = text.read(buffer)) {
          for (int i = 0; i < count; i++) {
            rows += last == '\n' && buffer[i] != '\n' ? 1 : 0;
            last = buffer[i];
          }
          // Blank lines may outnumber rows, as when line ends were converted twice.
          if (rows > maxRows || text.line() > 4L * maxRows) {
            throw new InputException(source.label() + ": " + Limits.exceeded(maxRows, unit));
          }
        }
      }
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    try {
      while (readRow()) {
        if (!isBlank(0) && !cells.equals(headerCells) && !isComment()) {
          checkWidth();
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }

  @Override
  public String file() {
    return source.label();
  }

  @Override
  public char separator() {
    return header.separator();
  }

  @Override
  public int line() {
    return line;
  }

  @Override
  public String cell(int column) {
    return column >= 0 && column < cells.size() ? cells.get(column) : "";
  }

  @Override
  public List<String> warnings() {
    String cause = ": the row has fewer cells than the header; its last columns are read as empty";
    return shortRowLine == 0 ? List.of() : List.of(file() + ":" + shortRowLine + cause);
  }

  private boolean readRow() throws IOException {
    cells.clear();
    try {
      if (parser.nextToken() == null) {
        return false;
      }
      line = header.line() - 1 + parser.currentLocation().getLineNr();
      text.startPart(line, 2 * Limits.MAX_LINE_CHARS, "characters in a row; is a quote left open?");
      for (JsonToken token = parser.nextToken();
          token != null && token != JsonToken.END_ARRAY;
          token = parser.nextToken()) {
        if (cells.size() == Limits.MAX_COLUMNS) {
          throw fault(Limits.exceeded(Limits.MAX_COLUMNS, "columns"));
        }
        cells.add(trim(parser.getText()));
      }
      return true;
    } catch (JsonProcessingException e) {
      String column = cells.size() < columns.size() ? columns.get(cells.size()) : "";
      throw fault(
          (column.isEmpty() ? "" : "column " + Text.quote(column) + ": ")
              + "a quote is left open, or text follows the closing quote");
    }
  }

  private boolean isBlank(int from) {
    for (int i = from; i < cells.size(); i++) {
      if (!cells.get(i).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private boolean isComment() {
    return cells.get(0).startsWith("#") && (isBlank(1) || cells.size() * 2 <= columns.size());
  }

  /** An unquoted separator shifts cells, even when it pushes only an empty one past the header. */
  private void checkWidth() {
    if (cells.size() == 1) {
      throw fault(
          (Text.quote(cells.get(0)) + " is not a row of cells separated by ")
              + Text.quote(String.valueOf(header.separator())));
    }
    firstRowWidth = firstRowWidth == 0 ? cells.size() : firstRowWidth;
    if (cells.size() > columns.size()
        && !(cells.size() == firstRowWidth && isBlank(columns.size()))) {
      throw fault(
          "the row has "
              + cells.size()
              + " cells but the header has "
              + columns.size()
              + "; put quotes around a value that holds the separator "
              + Text.quote(String.valueOf(header.separator())));
    }
    if (shortRowLine == 0
        && cells.size() < columns.size()
        && !columns.get(cells.size()).isEmpty()) {
      shortRowLine = line;
    }
  }

  private InputException fault(String cause) {
    return InputException.at(source.label(), line, cause);
  }

  /** Strips also the no-break and zero-width spaces that pasting from a web page leaves. */
  static String trim(String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && isSpace(cell.charAt(start))) {
      start++;
    }
    while (end > start && isSpace(cell.charAt(end - 1))) {
      end--;
    }
    return cell.substring(start, end);
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || (c >= 0xA0 && (Character.isSpaceChar(c) || c == 0x200B));
  }

  @Override
  public void close() {
    try {
      text.close();
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }
}
