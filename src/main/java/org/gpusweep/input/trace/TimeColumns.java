package org.gpusweep.input.trace;

import static org.gpusweep.model.PodTimes.UNKNOWN;

import java.util.OptionalLong;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Numeral;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.text.Times;
import org.gpusweep.model.PodTimes;

/** Reads each pod's times, and checks that they make sense together. */
final class TimeColumns {

  private final Rows rows;
  private int dateLine;
  private int offsetLine;

  TimeColumns(Rows rows) {
    this.rows = rows;
  }

  PodTimes read() {
    long creation = time(TraceColumn.CREATION_TIME);
    long scheduled = time(TraceColumn.SCHEDULED_TIME);
    long deletion = time(TraceColumn.DELETION_TIME);
    long duration = duration();
    checkOrder(TraceColumn.CREATION_TIME, creation, TraceColumn.DELETION_TIME, deletion);
    checkOrder(TraceColumn.CREATION_TIME, creation, TraceColumn.SCHEDULED_TIME, scheduled);
    checkOrder(TraceColumn.SCHEDULED_TIME, scheduled, TraceColumn.DELETION_TIME, deletion);
    boolean none =
        creation == UNKNOWN && scheduled == UNKNOWN && deletion == UNKNOWN && duration == UNKNOWN;
    return none ? PodTimes.NONE : new PodTimes(creation, scheduled, deletion, duration);
  }

  private void checkOrder(TraceColumn first, long firstMs, TraceColumn second, long secondMs) {
    if (firstMs != UNKNOWN && secondMs != UNKNOWN && secondMs < firstMs) {
      throw rows.error(
          second,
          (Text.quote(rows.cell(second)) + " is before the pod's " + first.header)
              + (" " + Text.quote(rows.cell(first))));
    }
  }

  long time(TraceColumn column) {
    if (rows.isEmpty(column)) {
      return UNKNOWN;
    }
    String cell = rows.cell(column);
    OptionalLong date = isNumber(cell) ? OptionalLong.empty() : Times.parseMs(cell);
    long ms =
        date.isPresent()
            ? date.getAsLong()
            : rows.scaled(
                column,
                1000,
                Limits.MAX_TIME_MS,
                "seconds or an ISO 8601 time such as 2024-05-31T14:00:00Z");
    if (Math.abs(ms) > Limits.MAX_TIME_MS) {
      throw rows.error(
          column, Text.quote(cell) + " is too far off; leave the cell empty for never");
    }
    if (!PodTimes.isDate(ms) && date.isEmpty() && offsetLine == 0) {
      offsetLine = rows.line();
    } else if (PodTimes.isDate(ms) && date.isPresent() && dateLine == 0) {
      dateLine = rows.line();
    }
    if (dateLine > 0 && offsetLine > 0) {
      throw rows.error(
          column,
          ("the file mixes dates (line " + dateLine + ") with seconds from an unknown start")
              + (" (line " + offsetLine + "); use one form for all times"));
    }
    return ms;
  }

  private static boolean isNumber(String cell) {
    return Rows.plain(cell) >= 0 || Numeral.parse(cell) != null;
  }

  private long duration() {
    if (rows.isEmpty(TraceColumn.DURATION)) {
      return UNKNOWN;
    }
    String cell = rows.cell(TraceColumn.DURATION);
    OptionalLong spelt = isNumber(cell) ? OptionalLong.empty() : Times.parseDurationMs(cell);
    return spelt.isPresent()
        ? spelt.getAsLong()
        : rows.scaled(TraceColumn.DURATION, 1000, Limits.MAX_TIME_MS, "a number of seconds");
  }
}
