package org.gpusweep.input.trace;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Outages;
import org.gpusweep.model.PodTimes;

/** Reads a CSV file of the times at which nodes went down and came back. */
public final class OutageList {
  private static final List<TraceColumn> COLUMNS =
      List.of(TraceColumn.NODE, TraceColumn.DOWN_TIME, TraceColumn.UP_TIME);

  private OutageList() {}

  public static Outages read(Source source) {
    List<Outages.Outage> outages = new ArrayList<>();
    try (Rows rows = new Rows(source, COLUMNS, List.of(), Limits.MAX_PODS, "outages")) {
      TimeColumns times = new TimeColumns(rows);
      while (rows.next()) {
        String node = rows.text(TraceColumn.NODE);
        long downMs = times.time(TraceColumn.DOWN_TIME);
        long upMs = times.time(TraceColumn.UP_TIME);
        if (node.isEmpty() || downMs == PodTimes.UNKNOWN) {
          throw rows.error(node.isEmpty() ? TraceColumn.NODE : TraceColumn.DOWN_TIME, "is empty");
        }
        if (upMs != PodTimes.UNKNOWN && upMs < downMs) {
          throw rows.error(TraceColumn.UP_TIME, "is before down_time; leave it empty for never");
        }
        outages.add(
            new Outages.Outage(node, downMs, upMs == PodTimes.UNKNOWN ? Outages.FOR_GOOD : upMs));
      }
      if (outages.isEmpty()) {
        throw new InputException(source.label() + ": no outage follows the header");
      }
      return new Outages(outages, rows.warnings());
    }
  }
}
