package org.gpusweep.input.text;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import org.gpusweep.model.InputException;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * The scanner's view of the text. SnakeYAML's own copies its whole window for each 1024 characters,
 * which makes one long value take quadratic time. This one counts in UTF-16 units, which is all the
 * same to the scanner, and expects line ends as {@link TextReader} leaves them.
 */
final class YamlInput extends StreamReader {
  private static final int[] NO_SNIPPET = {};
  private static final char NEXT_LINE = 0x85;
  private static final char PARAGRAPH_SEPARATOR = 0x2029;

  private final String file;
  private final Reader reader;
  private char[] window = new char[1 << 13];
  private int start;
  private int end;
  private boolean exhausted;
  private int index;
  private int line;
  private int column;

  YamlInput(String file, Reader reader) {
    super("");
    this.file = file;
    this.reader = reader;
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    return start + ahead < end || fill(ahead + 1) ? window[start + ahead] : 0;
  }

  @Override
  public String prefix(int length) {
    fill(length);
    return new String(window, start, Math.min(length, end - start));
  }

  /** The scanner calls this only for text within one line. */
  @Override
  public String prefixForward(int length) {
    String text = prefix(length);
    start += text.length();
    index += text.length();
    column += text.length();
    return text;
  }

  @Override
  public void forward() {
    if (start < end || fill(1)) {
      char c = window[start++];
      index++;
      if (c == '\n' || c == NEXT_LINE || (c | 1) == PARAGRAPH_SEPARATOR) {
        line++;
        column = 0;
      } else {
        column++;
      }
    }
  }

  @Override
  public void forward(int length) {
    for (int i = 0; i < length; i++) {
      forward();
    }
  }

  @Override
  public Mark getMark() {
    return new Mark(file, index, line, column, NO_SNIPPET, 0);
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return line;
  }

  @Override
  public int getColumn() {
    return column;
  }

  /** Turns off SnakeYAML's limit on a document, since ours is on each item. */
  @Override
  public int getDocumentIndex() {
    return 0;
  }

  /** Whether that many characters are left, which are then in the window. */
  private boolean fill(int wanted) {
    while (end - start < wanted && !exhausted) {
      if (end == window.length) {
        int held = end - start;
        char[] room = held * 2 > window.length ? Arrays.copyOf(window, window.length * 2) : window;
        System.arraycopy(window, start, room, 0, held);
        window = room;
        start = 0;
        end = held;
      }
      try {
        int count = reader.read(window, end, Math.min(window.length - end, 1 << 13));
        exhausted = count < 0;
        refuseControls(end + count);
        end += Math.max(0, count);
      } catch (IOException e) {
        throw new YAMLException(e);
      }
    }
    return end - start >= wanted;
  }

  private void refuseControls(int upTo) {
    for (int i = end; i < upTo; i++) {
      char c = window[i];
      if (c < ' ' && c != '\n' && c != '\t') {
        long breaks = new String(window, start, i - start).chars().filter(b -> b == '\n').count();
        throw InputException.at(
            file,
            line + breaks + 1,
            "not valid YAML: it holds the control character " + Text.quote(String.valueOf(c)));
      }
    }
  }
}
