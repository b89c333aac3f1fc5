package org.gpusweep.input.trace;

import java.util.HashMap;
import java.util.Map;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Names;
import org.gpusweep.model.Watts;

/** Reads a table of what each GPU model, and a CPU socket, draws when idle and when busy. */
public final class WattsList {
  private static final int MAX_WATTS = 100_000;

  private WattsList() {}

  public static Watts read(Source source) {
    Map<String, Watts.Draw> byModel = new HashMap<>();
    try (Rows rows = new Rows(new TraceFile(source, Listing.WATTS, TraceOptions.NONE))) {
      while (rows.next()) {
        String model = String.join("-", Names.words(rows.name()));
        Watts.Draw draw =
            new Watts.Draw(
                watts(rows, TraceColumn.IDLE_WATTS), watts(rows, TraceColumn.FULL_WATTS));
        if (draw.full() < draw.idle()) {
          throw rows.error(TraceColumn.FULL_WATTS, "is below idle_watts");
        }
        if (byModel.put(model, draw) != null) {
          throw rows.error(TraceColumn.MODEL, "an earlier row names the same model");
        }
        rows.countMade(1, 0);
      }
      return new Watts(byModel, rows.finish());
    }
  }

  private static double watts(Rows rows, TraceColumn column) {
    if (rows.isEmpty(column)) {
      throw rows.error(column, "is empty");
    }
    return rows.numbers.decimal(column, rows.cell(column).replaceFirst("\\h?W$", ""), MAX_WATTS);
  }
}
