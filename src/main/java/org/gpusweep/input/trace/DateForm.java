package org.gpusweep.input.trace;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Sheet;

/** One way to write a date other than ISO 8601's. A time of day and an offset may follow it. */
record DateForm(String pattern, DateTimeFormatter formatter) {
  /** What spreadsheets write. Dots put the day first wherever they are used. */
  private static final String USUAL =
      """
      d/M/yyyy|M/d/yyyy|d/M/yy|M/d/yy|yy/M/d|d-M-yyyy|M-d-yyyy|d-M-yy|M-d-yy|yy-M-d|d.M.yyyy|d.M.yy|\
      yyyy/M/d|yyyy.M.d|yyyy-M-d|[EEEE][EEE][,][ ]d[.] [MMMM][MMM][,] yyyy|d-MMM-yyyy|d-MMM-yy|d/MMM/yyyy|\
      [EEEE][EEE][,][ ][MMMM][MMM] d[,] yyyy""";

  private static final Pattern STRFTIME = Pattern.compile("%-?(.)|[A-Za-z]+");
  private static final String STRFTIME_LETTERS = "YymdeHIMSpbBaAzf";
  private static final List<String> JAVA_LETTERS =
      List.of(
          "yyyy", "yy", "MM", "dd", "d", "HH", "hh", "mm", "ss", "a", "MMM", "MMMM", "EEE", "EEEE",
          "XX", "SSSSSS");

  /**
   * The user's pattern, in the letters of Java and Spark or in those of {@code strftime}.
   *
   * @throws IllegalArgumentException if it is none
   */
  static DateForm given(String pattern) {
    String java =
        !pattern.contains("%")
            ? pattern
            : STRFTIME
                .matcher(pattern)
                .replaceAll(part -> part.group(1) == null ? "'$0'" : javaLetters(part.group(1)));
    // Lenient parsing takes 5 for dd, and the resolver still refuses a 13th month.
    return of(java, new DateTimeFormatterBuilder().parseLenient());
  }

  private static String javaLetters(String letter) {
    int index = STRFTIME_LETTERS.indexOf(letter);
    if (index < 0) {
      throw new IllegalArgumentException(letter);
    }
    return JAVA_LETTERS.get(index);
  }

  private static DateForm of(String pattern, DateTimeFormatterBuilder builder) {
    builder.parseCaseInsensitive().appendPattern(pattern.replace('y', 'u')).parseStrict();
    builder
        .appendPattern("[[,][ ]['T'][h:mm[:ss[")
        .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true);
    builder
        .appendPattern("]][ ]a][H:mm[:ss[")
        .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true);
    builder.appendPattern("]]][ ][XXX][X]['UTC']['GMT']]");
    return new DateForm(
        pattern, builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT));
  }

  /**
   * The usual forms that read this date, less those that the file's other dates rule out, as a 13th
   * day rules out that the month comes first.
   */
  static List<DateForm> fitting(String date, TraceFile file, TraceLayout layout) {
    List<DateForm> forms = new ArrayList<>();
    for (String pattern : USUAL.split("\\|", 0)) {
      forms.add(of(pattern, new DateTimeFormatterBuilder()));
    }
    forms.removeIf(form -> form.parseMs(date).isEmpty());
    try (Sheet sheet = file.open()) {
      while (forms.size() > 1 && sheet.next()) {
        for (TraceColumn column : TraceColumn.MOMENTS) {
          String cell = sheet.cell(layout.of(column).index());
          if (!cell.isEmpty() && layout.of(column).pattern().isEmpty()) {
            List<DateForm> reading =
                forms.stream().filter(form -> form.parseMs(cell).isPresent()).toList();
            forms.retainAll(reading.isEmpty() ? List.copyOf(forms) : reading);
          }
        }
      }
    }
    return forms;
  }

  /**
   * Milliseconds since 1970, or nothing if the text is no date of this form. Without an offset it
   * is UTC.
   */
  OptionalLong parseMs(String text) {
    try {
      TemporalAccessor parsed = formatter.parse(text.replace('\u202f', ' ').replace('\u00a0', ' '));
      LocalDate date = LocalDate.from(parsed);
      LocalTime time = parsed.query(TemporalQueries.localTime());
      boolean halfATime =
          time == null
              && (parsed.isSupported(ChronoField.MINUTE_OF_HOUR)
                  || parsed.isSupported(ChronoField.HOUR_OF_AMPM));
      if (halfATime || date.getYear() < 1900 || date.getYear() > 9999) {
        return OptionalLong.empty();
      }
      ZoneId zone =
          Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneOffset.UTC);
      return OptionalLong.of(
          date.atTime(time == null ? LocalTime.MIDNIGHT : time)
              .atZone(zone)
              .toInstant()
              .plusNanos(500_000)
              .toEpochMilli());
    } catch (DateTimeException e) {
      return OptionalLong.empty();
    }
  }
}
