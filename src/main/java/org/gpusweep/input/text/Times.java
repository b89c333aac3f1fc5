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

  private Times() {}

  /** Milliseconds since 1970, or nothing if it is no such time. Without an offset it is UTC. */
  public static OptionalLong parseMs(String text) {
    Matcher parts = ISO.matcher(text);
    if (!parts.matches()) {
      return OptionalLong.empty();
    }
    try {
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

  private static int part(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}
