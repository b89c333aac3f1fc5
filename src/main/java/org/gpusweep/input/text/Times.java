package org.gpusweep.input.text;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads ISO 8601 dates and times, in the forms that Kubernetes, pandas and databases write. */
public final class Times {
  /**
   * Only splits the text. A DateTimeFormatter with as many optional parts doubles the time to read
   * a trace.
   */
  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4})-?(\\d\\d)-?(\\d\\d)"
              + "(?:[T ](\\d\\d?):?(\\d\\d)(?::?(\\d\\d)(?:[.,](\\d{1,12}))?)?"
              + " ?(?:Z|UTC|GMT|([+-]\\d\\d(?::?\\d\\d)?)(?: UTC)?)?)?",
          Pattern.CASE_INSENSITIVE);

  /** The form of an API server, which is read without the pattern. A 0 stands for any digit. */
  private static final String USUAL = "0000-00-00T00:00:00Z";

  private Times() {}

  /** Milliseconds since 1970, or nothing if it is no such time. Without an offset it is UTC. */
  public static OptionalLong parseMs(String text) {
    try {
      if (isUsual(text)) {
        LocalDate date =
            LocalDate.of(100 * pair(text, 0) + pair(text, 2), pair(text, 5), pair(text, 8));
        LocalTime time = LocalTime.of(pair(text, 11), pair(text, 14), pair(text, 17));
        return OptionalLong.of(1000 * date.toEpochSecond(time, ZoneOffset.UTC));
      }
      Matcher parts = ISO.matcher(text);
      if (!parts.matches()) {
        return OptionalLong.empty();
      }
      LocalDate date = LocalDate.of(part(parts, 1), part(parts, 2), part(parts, 3));
      LocalTime time = LocalTime.of(part(parts, 4), part(parts, 5), part(parts, 6));
      ZoneOffset offset = parts.group(8) == null ? ZoneOffset.UTC : ZoneOffset.of(parts.group(8));
      double fraction = parts.group(7) == null ? 0 : Double.parseDouble("0." + parts.group(7));
      long seconds = OffsetDateTime.of(date, time, offset).toEpochSecond();
      return OptionalLong.of(seconds * 1000 + Math.round(fraction * 1000));
    } catch (DateTimeException e) {
      return OptionalLong.empty();
    }
  }

  private static boolean isUsual(String text) {
    boolean usual = text.length() == USUAL.length();
    for (int i = 0; usual && i < text.length(); i++) {
      char c = text.charAt(i);
      usual = USUAL.charAt(i) == (c >= '0' && c <= '9' ? '0' : c);
    }
    return usual;
  }

  private static int pair(String text, int at) {
    return 10 * (text.charAt(at) - '0') + text.charAt(at + 1) - '0';
  }

  private static int part(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}
