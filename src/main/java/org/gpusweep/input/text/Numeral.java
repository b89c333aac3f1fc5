package org.gpusweep.input.text;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as a spreadsheet writes it in some locale, read both ways. {@code 1,5} and {@code
 * 1.234,5} have only a reading with a decimal comma, {@code 1 000} has equal readings, and {@code
 * 1,000} has two that differ.
 *
 * @param withPoint its value if the decimal mark is a point
 * @param withComma its value if the decimal mark is a comma
 */
public record Numeral(@Nullable BigDecimal withPoint, @Nullable BigDecimal withComma) {
  private static final int MAX_CHARS = 64;
  private static final String SPACES = " \u00a0\u202f\u2009'\u2019_";
  private static final Pattern POINT = form("\\.", ",");
  private static final Pattern COMMA = form(",", "\\.");

  /** Null if the text is no number. */
  public static @Nullable Numeral parse(String text) {
    if (text.length() > MAX_CHARS) {
      return null;
    }
    int point = onlyPoint(text);
    if (point > 0) {
      BigDecimal value = new BigDecimal(text);
      boolean mayBeGrouped = point <= 3 && text.charAt(0) != '0' && text.length() == point + 4;
      return new Numeral(value, mayBeGrouped ? new BigDecimal(value.unscaledValue()) : null);
    }
    String signed = text.replace('\u2212', '-');
    BigDecimal withPoint = read(POINT.matcher(signed));
    BigDecimal withComma = read(COMMA.matcher(signed));
    return withPoint == null && withComma == null ? null : new Numeral(withPoint, withComma);
  }

  /** Its value if that does not depend on the decimal mark, else null. */
  public @Nullable BigDecimal certain() {
    if (withPoint == null || withComma == null) {
      return withPoint == null ? withComma : withPoint;
    }
    return withPoint.compareTo(withComma) == 0 ? withPoint : null;
  }

  /** Where the point stands in the usual form, which has nothing else but digits; or else -1. */
  private static int onlyPoint(String text) {
    int point = text.indexOf('.');
    for (int i = 0; i < text.length() && point > 0; i++) {
      if (i != point && (text.charAt(i) < '0' || text.charAt(i) > '9')) {
        return -1;
      }
    }
    return point == text.length() - 1 ? -1 : point;
  }

  private static Pattern form(String decimal, String grouping) {
    // Groups of two before the last are the Indian way.
    String grouped = "[1-9]\\d{0,2}(?:[G]\\d{3})+|[1-9]\\d?(?:[G]\\d\\d)+[G]\\d{3}";
    return Pattern.compile(
        "([+-]?)(?=D?\\d)(\\d*|%s)(?:D(\\d*))?([eE][+-]?\\d{1,3})?"
            .replace("D", decimal)
            .replace("%s", grouped.replace("G", grouping + SPACES)));
  }

  private static @Nullable BigDecimal read(Matcher parts) {
    if (!parts.matches()) {
      return null;
    }
    StringBuilder plain = new StringBuilder(parts.group(1)).append('0');
    String whole = parts.group(2);
    for (int i = 0; i < whole.length(); i++) {
      if (Character.isDigit(whole.charAt(i))) {
        plain.append(whole.charAt(i));
      }
    }
    if (parts.group(4) != null && plain.length() != parts.group(1).length() + 1 + whole.length()) {
      return null; // Nobody groups the digits before an exponent.
    }
    plain.append('.').append(parts.group(3) == null ? "" : parts.group(3));
    return new BigDecimal(plain.append(parts.group(4) == null ? "" : parts.group(4)).toString());
  }
}
