package org.gpusweep.input.trace;

import java.time.DateTimeException;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Limits;

/** Reads lengths of time as ISO 8601, Slurm, pandas and Go spell them. */
final class Spans {
  static final String HOURS_FIRST = "hh:mm";
  static final String MINUTES_FIRST = "mm:ss";

  /** Hours and minutes to a spreadsheet, but minutes and seconds to Slurm. */
  static final Pattern TWO_PARTS = Pattern.compile("(\\d+):([0-5]\\d(?:\\.\\d+)?)");

  private static final Pattern CLOCK =
      Pattern.compile("(?:(\\d+)(?:-| days?,? ))?(\\d+):([0-5]\\d):([0-5]\\d(?:[.,]\\d+)?)");
  private static final Pattern LETTERED =
      Pattern.compile("(?=.*[dhm] ?\\d)(\\d+d)? ?(\\d+h)? ?(\\d+m)? ?([\\d.]+s)?");

  private Spans() {}

  /**
   * The milliseconds, or nothing if the text is no such length.
   *
   * @param twoParts what {@code 1:30} means, or empty if that is not known
   */
  static OptionalLong parseMs(String text, String twoParts) {
    boolean isNumber = text.indexOf(':') < 0 && Character.isDigit(text.charAt(text.length() - 1));
    String iso = isNumber ? "" : toIso(text, twoParts);
    try {
      long ms = iso.startsWith("P") ? Duration.parse(iso).plusNanos(500_000).toMillis() : -1;
      return ms >= 0 && ms <= Limits.MAX_TIME_MS ? OptionalLong.of(ms) : OptionalLong.empty();
    } catch (DateTimeException | ArithmeticException e) {
      return OptionalLong.empty();
    }
  }

  private static String toIso(String text, String twoParts) {
    Matcher parts = CLOCK.matcher(text);
    if (parts.matches()) {
      return parts.replaceFirst("P0$1DT$2H$3M$4S");
    }
    if (!twoParts.isEmpty() && parts.usePattern(TWO_PARTS).matches()) {
      return parts.replaceFirst(twoParts.equalsIgnoreCase(HOURS_FIRST) ? "PT$1H$2M" : "PT$1M$2S");
    }
    if (parts.usePattern(LETTERED).matches()) {
      return parts.replaceFirst("P$1T$2$3$4").toUpperCase(Locale.ROOT);
    }
    return text;
  }
}
