package org.gpusweep.input.trace;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Outages;
import org.gpusweep.model.PodTimes;

/** Reads a table of the times at which nodes went down and came back. */
public final class OutageList {
  private OutageList() {}

  public static Outages read(Source source) {
    List<Outages.Outage> outages = new ArrayList<>();
    try (Rows rows = new Rows(new TraceFile(source, Listing.OUTAGES, TraceOptions.NONE))) {
      TimeColumns times = new TimeColumns(rows);
      while (rows.next()) {
        String node = rows.text(TraceColumn.NODE);
        long downMs = times.moment(TraceColumn.DOWN_TIME);
        long upMs = times.moment(TraceColumn.UP_TIME);
        if (node.isEmpty() || downMs == PodTimes.UNKNOWN) {
          throw rows.error(node.isEmpty() ? TraceColumn.NODE : TraceColumn.DOWN_TIME, "is empty");
        }
        if (upMs != PodTimes.UNKNOWN && upMs < downMs) {
          throw rows.error(TraceColumn.UP_TIME, "is before down_time; leave it empty for never");
        }
        rows.countMade(1, 0);
        outages.add(
            new Outages.Outage(node, downMs, upMs == PodTimes.UNKNOWN ? Outages.FOR_GOOD : upMs));
      }
      times.checkForDayNumbers();
      return new Outages(outages, rows.finish());
    }
  }
}
