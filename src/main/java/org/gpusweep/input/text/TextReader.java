package org.gpusweep.input.text;

import java.io.IOException;
import java.io.Reader;
import org.gpusweep.model.InputException;

/**
 * Decoded text with every line end turned into a line feed, and without byte-order marks, which
 * joining files leaves in the middle too. It stops a parser before that can fill the heap.
 */
final class TextReader extends Reader {
  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final String NOT_TEXT =
      "holds a zero byte, so it is damaged or not plain text; save a workbook as CSV, unpack an"
          + " archive, and save UTF-16 that has no byte-order mark as UTF-8";

  private final String file;
  private final Reader in;
  private boolean afterReturn;
  private long line = 1;
  private long position;
  private long lineStart;
  private long maxLineChars = Long.MAX_VALUE;

  private long partStart;
  private long partLine;
  private long maxPartChars = Long.MAX_VALUE;
  private String partUnit = "";

  TextReader(String file, Reader in) {
    this.file = file;
    this.in = in;
  }

  void limitLines() {
    maxLineChars = Limits.MAX_LINE_CHARS;
  }

  /** Limits the text read from here on, until the next call: a row, a document or an item. */
  void startPart(long firstLine, int maxChars, String unit) {
    partStart = position;
    partLine = firstLine;
    maxPartChars = maxChars;
    partUnit = unit;
  }

  /** The line that has been read up to, which a parser may not have reached yet. */
  long line() {
    return line;
  }

  /** The characters that have been read, likewise. */
  long position() {
    return position;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int kept = 0;
    while (kept == 0 && length > 0) {
      int count = in.read(buffer, offset, length);
      if (count < 0) {
        return -1;
      }
      kept = clean(buffer, offset, count);
      position += count;
      if (position - lineStart > maxLineChars) {
        throw InputException.at(file, line, Limits.exceeded(maxLineChars, "characters in a line"));
      }
      if (position - partStart > maxPartChars) {
        throw InputException.at(file, partLine, Limits.exceeded(maxPartChars, partUnit));
      }
    }
    return kept;
  }

  private int clean(char[] buffer, int offset, int count) {
    int to = afterReturn ? offset : skipClean(buffer, offset, offset + count);
    boolean skipFeed = afterReturn;
    for (int from = to; from < offset + count; from++) {
      char c = buffer[from];
      if (c > '\r' && c != BYTE_ORDER_MARK) {
        buffer[to++] = c;
      } else if (c == '\r' || (c == '\n' && !skipFeed)) {
        buffer[to++] = '\n';
        line++;
        lineStart = position + from - offset + 1;
      } else if (c == 0) {
        throw InputException.at(file, line, NOT_TEXT);
      } else if (c != '\n' && c != BYTE_ORDER_MARK) {
        buffer[to++] = c;
      }
      skipFeed = c == '\r';
    }
    afterReturn = skipFeed;
    return to - offset;
  }

  /** Counts the lines up to the first character that may need a change, and gives its index. */
  private int skipClean(char[] buffer, int offset, int end) {
    for (int i = offset; i < end; i++) {
      char c = buffer[i];
      if (c <= '\r' || c == BYTE_ORDER_MARK) {
        if (c != '\n') {
          return i;
        }
        line++;
        lineStart = position + i - offset + 1;
      }
    }
    return end;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
