package org.gpusweep.input.trace;

import static org.gpusweep.input.trace.TraceColumn.CREATION_TIME;
import static org.gpusweep.input.trace.TraceColumn.DELETION_TIME;
import static org.gpusweep.input.trace.TraceColumn.MOMENTS;
import static org.gpusweep.input.trace.TraceColumn.SCHEDULED_TIME;
import static org.gpusweep.model.PodTimes.UNKNOWN;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Numeral;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.text.Times;
import org.gpusweep.model.InputException;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** Reads each pod's times, and checks that they make sense together. */
final class TimeColumns {
  /** From 2001 to 2096: where a count since 1970 must fall for its size to tell its unit. */
  private static final long FIRST_LIKELY_MS = 1_000_000_000_000L;

  private static final long LAST_LIKELY_MS = 4 * FIRST_LIKELY_MS;

  /** A spreadsheet's numbers for the days of 2000 to 2050, were they read as seconds. */
  private static final long FIRST_DAY_NUMBER_MS = 36_526_000;

  private static final long LAST_DAY_NUMBER_MS = 54_789_000;

  private static final Set<String> NO_LIMIT =
      Set.of("unlimited", "infinite", "partition_limit", "invalid");

  private final Rows rows;
  private final Map<TraceColumn, List<DateForm>> givenForms = new EnumMap<>(TraceColumn.class);
  private List<DateForm> formsOfFile = List.of();
  private boolean sawBareNumber;
  private @Nullable BigDecimal unitBySize;
  private int dateLine;
  private int offsetLine;
  private long earliestMs = Long.MAX_VALUE;
  private boolean likeDayNumbers = true;
  private boolean sawLongFraction;

  TimeColumns(Rows rows) {
    this.rows = rows;
    for (TraceColumn column : MOMENTS) {
      String pattern = rows.layout.of(column).pattern();
      if (!pattern.isEmpty()) {
        givenForms.put(column, List.of(DateForm.given(pattern)));
      }
    }
  }

  /** Whether a mapping may say this of how the column is written. */
  static boolean isPattern(TraceColumn column, String pattern) {
    if (!MOMENTS.contains(column)) {
      return column.units == Units.TIME
          && (pattern.equalsIgnoreCase(Spans.HOURS_FIRST)
              || pattern.equalsIgnoreCase(Spans.MINUTES_FIRST));
    }
    try {
      return DateForm.given(pattern).pattern().matches("(?=.*[yu])(?=.*M).*d.*");
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  PodTimes read() {
    long creation = moment(CREATION_TIME);
    long scheduled = moment(SCHEDULED_TIME);
    long deletion = moment(DELETION_TIME);
    long wait = span(TraceColumn.RECORDED_WAIT);
    long duration = span(TraceColumn.DURATION);
    long limit =
        NO_LIMIT.contains(rows.cell(TraceColumn.TIME_LIMIT).toLowerCase(Locale.ROOT))
            ? UNKNOWN
            : span(TraceColumn.TIME_LIMIT);
    TraceColumn start = SCHEDULED_TIME;
    if (scheduled == UNKNOWN && wait != UNKNOWN && creation != UNKNOWN) {
      scheduled = creation + wait;
      start = TraceColumn.RECORDED_WAIT;
    }
    checkOrder(CREATION_TIME, creation, DELETION_TIME, deletion);
    checkOrder(CREATION_TIME, creation, SCHEDULED_TIME, scheduled);
    checkOrder(start, scheduled, DELETION_TIME, deletion);
    // To Slurm and others, a limit of zero is none.
    limit = limit == 0 ? UNKNOWN : limit;
    boolean none =
        creation == UNKNOWN
            && scheduled == UNKNOWN
            && deletion == UNKNOWN
            && duration == UNKNOWN
            && limit == UNKNOWN;
    return none
        ? PodTimes.NONE
        : new PodTimes(creation, scheduled, deletion, duration, limit, false);
  }

  /**
   * The times of a pod, once all rows are read. One that has only an end was running when the trace
   * began.
   */
  PodTimes sinceStart(PodTimes times) {
    boolean onlyAnEnd =
        times.creationMs() == UNKNOWN
            && times.scheduledMs() == UNKNOWN
            && times.durationMs() == UNKNOWN
            && times.deletionMs() != UNKNOWN;
    if (!onlyAnEnd || !rows.layout.has(CREATION_TIME)) {
      return times;
    }
    long startMs = offsetLine > 0 ? Math.min(0, earliestMs) : earliestMs;
    return new PodTimes(UNKNOWN, startMs, times.deletionMs(), UNKNOWN, times.limitMs(), false);
  }

  /** Call it after the last row. */
  void checkForDayNumbers() {
    if (!likeDayNumbers || earliestMs == Long.MAX_VALUE) {
      return;
    }
    String cause =
        "look like a spreadsheet's day numbers; if they are, write "
            + rows.layout.settingFor(MOMENTS, "in days");
    // A format that names no unit has dates, so there they cannot be seconds.
    if (rows.file.options().format() != TraceFormat.OPENB) {
      throw new InputException(rows.file.source().label() + ": its times " + cause);
    }
    if (sawLongFraction) {
      rows.warnOfFile("times are read as seconds, but " + cause);
    }
  }

  private void checkOrder(TraceColumn first, long firstMs, TraceColumn second, long secondMs) {
    if (firstMs != UNKNOWN && secondMs != UNKNOWN && secondMs < firstMs) {
      throw rows.error(
          second,
          (Text.quote(rows.cell(second)) + " is before the pod's " + rows.nameOf(first))
              + (" " + Text.quote(rows.cell(first))));
    }
  }

  long moment(TraceColumn column) {
    String cell = rows.cell(column);
    if (rows.isEmpty(column) || cell.equalsIgnoreCase("unknown")) {
      return UNKNOWN;
    }
    boolean isDate = givenForms.containsKey(column) || !isCount(cell);
    long ms = isDate ? date(column, cell) : count(column, cell);
    if (Math.abs(ms) > Limits.MAX_TIME_MS) {
      throw rows.error(
          column, Text.quote(cell) + " is too far off; leave the cell empty for never");
    }
    if (!PodTimes.isDate(ms) && !isDate && offsetLine == 0) {
      offsetLine = rows.line();
    } else if (PodTimes.isDate(ms) && isDate && dateLine == 0) {
      dateLine = rows.line();
    }
    if (dateLine > 0 && offsetLine > 0) {
      throw rows.error(
          column,
          ("the file mixes dates (line " + dateLine + ") with seconds from an unknown start")
              + (" (line " + offsetLine + "); use one form for all times"));
    }
    earliestMs = Math.min(earliestMs, ms);
    likeDayNumbers &=
        rows.layout.of(column).unit() == null
            && ms >= FIRST_DAY_NUMBER_MS
            && ms <= LAST_DAY_NUMBER_MS;
    sawLongFraction |= likeDayNumbers && cell.matches(".*[.,]\\d{4,}");
    return ms;
  }

  /** Whether it is a number, perhaps with a unit. */
  private static boolean isCount(String cell) {
    if (NumberCells.plain(cell) >= 0) {
      return true;
    }
    boolean bare = Character.isDigit(cell.charAt(cell.length() - 1));
    return cell.indexOf(':') < 0
        && Numeral.parse(bare ? cell : cell.replaceFirst("\\h?\\p{L}+$", "")) != null;
  }

  private long count(TraceColumn column, String cell) {
    BigDecimal unit = rows.layout.of(column).unit();
    if (unit != null || Character.isLetter(cell.charAt(cell.length() - 1))) {
      return rows.numbers.read(column, 0, Limits.MAX_TIME_MS, unit);
    }
    if (!sawBareNumber) {
      sawBareNumber = true;
      settleUnit(column, cell);
    }
    long ms = rows.numbers.read(column, 0, Limits.MAX_TIME_MS, unitBySize);
    if (unitBySize != null && (ms < FIRST_LIKELY_MS || ms > LAST_LIKELY_MS)) {
      throw rows.error(
          column,
          (Text.quote(cell)
                  + " does not count from 1970 as the first time seemed to; name the unit, as in ")
              + rows.layout.settingFor(MOMENTS, "in us"));
    }
    return ms;
  }

  /** A first time that is too large for seconds may be a finer count since 1970. */
  private void settleUnit(TraceColumn column, String cell) {
    Numeral numeral = Numeral.parse(cell);
    BigDecimal number = numeral == null ? null : numeral.certain();
    if (number == null || number.doubleValue() < FIRST_LIKELY_MS) {
      return;
    }
    for (String name : List.of("ms", "us", "ns")) {
      BigDecimal unit = Units.TIME.sizeOf(name);
      double ms = number.multiply(unit).doubleValue();
      if (ms >= FIRST_LIKELY_MS && ms <= LAST_LIKELY_MS) {
        unitBySize = unit;
        rows.warn(
            (rows.nameOf(column)
                    + ": "
                    + Text.quote(cell)
                    + " is read in "
                    + name
                    + " since 1970, as ")
                + (Instant.ofEpochMilli((long) ms)
                    + ", and other times likewise; to settle it, write ")
                + rows.layout.settingFor(MOMENTS, "in " + name));
      }
    }
  }

  private long date(TraceColumn column, String cell) {
    OptionalLong ms = inForms(givenForms.getOrDefault(column, formsOfFile), column, cell);
    if (ms.isEmpty() && !givenForms.containsKey(column)) {
      ms = Times.parseMs(cell);
      if (ms.isEmpty() && formsOfFile.isEmpty()) {
        formsOfFile = DateForm.fitting(cell, rows.file, rows.layout);
        ms = inForms(formsOfFile, column, cell);
      }
    }
    return ms.orElseThrow(() -> noDate(column));
  }

  /** What all those forms that read a date agree on. */
  private OptionalLong inForms(List<DateForm> forms, TraceColumn column, String cell) {
    OptionalLong agreed = OptionalLong.empty();
    for (DateForm form : forms) {
      OptionalLong ms = form.parseMs(cell);
      if (ms.isPresent() && agreed.isPresent() && !ms.equals(agreed)) {
        String first = forms.get(0).pattern();
        throw rows.error(
            column,
            (Text.quote(cell) + " is ambiguous: it may be " + first + " or " + form.pattern())
                + ("; say which, as in " + rows.layout.settingFor(MOMENTS, "as " + first)));
      }
      agreed = ms.isPresent() ? ms : agreed;
    }
    return agreed;
  }

  private InputException noDate(TraceColumn column) {
    String cell = Text.quote(rows.checked(column));
    List<DateForm> forms = givenForms.getOrDefault(column, formsOfFile);
    if (!forms.isEmpty()) {
      String whose = givenForms.containsKey(column) ? "" : ", as the file's other dates are";
      return rows.error(
          column, cell + " is not a date written as " + forms.get(0).pattern() + whose);
    }
    return rows.error(
        column,
        ("expected seconds or an ISO 8601 time such as 2024-05-31T14:00:00Z, found " + cell)
            + ("; name any other pattern, as in "
                + rows.layout.settingFor(List.of(column), "as d/M/yyyy H:mm z")));
  }

  private long span(TraceColumn column) {
    if (rows.isEmpty(column)) {
      return UNKNOWN;
    }
    String cell = rows.cell(column);
    if (NumberCells.plain(cell) < 0) {
      OptionalLong spelt = Spans.parseMs(rows.checked(column), rows.layout.of(column).pattern());
      if (spelt.isPresent()) {
        return spelt.getAsLong();
      }
      if (Spans.TWO_PARTS.matcher(cell).matches()) {
        throw rows.error(
            column,
            (Text.quote(cell) + " is ambiguous: it may be hh:mm or mm:ss; say which, as in ")
                + rows.layout.settingFor(List.of(column), "as " + Spans.HOURS_FIRST));
      }
    }
    return rows.numbers.amount(column, 0, Limits.MAX_TIME_MS);
  }
}
