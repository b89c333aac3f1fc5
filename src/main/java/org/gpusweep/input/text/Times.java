package org.gpusweep.input.text;

import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.YEAR;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Reads ISO 8601 dates and times, in the forms that Kubernetes, pandas and databases write. */
public final class Times {
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendValue(YEAR, 4)
          .appendPattern("[-]MM[-]dd[['T'][ ][H:mm[:ss]][HHmm[ss]][")
          .appendFraction(NANO_OF_SECOND, 1, 9, true)
          .appendPattern("][ ][XXX][X][ ]['UTC']['GMT']]")
          .parseDefaulting(HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT)
          .withZone(ZoneOffset.UTC);

  private static final Pattern CLOCK =
      Pattern.compile("^(?:(\\d+) days?,? )?(\\d+):([0-5]\\d):([0-5]\\d(?:\\.\\d+)?)$");

  private Times() {}

  /** Milliseconds since 1970, or nothing if it is no such time. Without an offset it is UTC. */
  public static OptionalLong parseMs(String text) {
    try {
      Instant time = ISO.parse(text.replace(',', '.'), Instant::from);
      return OptionalLong.of(time.plusNanos(500_000).toEpochMilli());
    } catch (DateTimeException e) {
      return OptionalLong.empty();
    }
  }

  /**
   * The milliseconds in {@code PT90S}, {@code 0:01:30} or {@code 0 days 00:01:30}, if it is one.
   */
  public static OptionalLong parseDurationMs(String text) {
    try {
      String iso = CLOCK.matcher(text).replaceFirst("P0$1DT$2H$3M$4S");
      long ms = Duration.parse(iso).plusNanos(500_000).toMillis();
      return ms >= 0 && ms <= Limits.MAX_TIME_MS ? OptionalLong.of(ms) : OptionalLong.empty();
    } catch (DateTimeException | ArithmeticException e) {
      return OptionalLong.empty();
    }
  }
}
