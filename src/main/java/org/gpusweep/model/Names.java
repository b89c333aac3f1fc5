package org.gpusweep.model;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Users' names and other text: their order, which is Go's, and how messages show them. */
@Internal
public final class Names {
  private static final int MAX_QUOTED = 60;

  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\d.]+");

  private Names() {}

  /**
   * A user's text for a one-line message: in quotes, cut short, with invisible characters shown.
   */
  public static String quote(String text) {
    boolean cut = text.codePointCount(0, text.length()) > MAX_QUOTED;
    return "'"
        + oneLine(cut ? text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED)) + "..." : text)
        + "'";
  }

  /** The text with line breaks and other invisible characters written as escapes. */
  public static String oneLine(String text) {
    StringBuilder line = new StringBuilder();
    for (int point : text.codePoints().toArray()) {
      int type = Character.getType(point);
      if (type == Character.CONTROL
          || type == Character.FORMAT
          || (Character.isSpaceChar(point) && point != ' ')) {
        line.append(point == '\n' ? "\\n" : String.format(Locale.ROOT, "\\u%04X", point));
      } else {
        line.appendCodePoint(point);
      }
    }
    return line.toString();
  }

  /** Compares by code point, which is the order of the UTF-8 bytes. */
  public static int compare(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  /** The parts of a GPU model's name, in lower case. */
  public static List<String> words(String model) {
    return BETWEEN_WORDS
        .splitAsStream(model.toLowerCase(Locale.ROOT))
        .filter(word -> !word.isEmpty())
        .toList();
  }
}
