package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.study.results.Row;

/** From {@code runs} of a queued replay: the wait's percentiles, and its seconds in each stage. */
final class WaitMeans implements Part {
  private static final List<String> WAITS =
      List.of("wait_mean_s", "wait_median_s", "wait_p95_s", "wait_p99_s");
  private static final List<String> STAGES =
      List.of(
          "admission", "create", "schedule", "provision", "attach", "ownership", "pull", "start");

  static final List<String> COLUMNS =
      Stream.concat(WAITS.stream(), STAGES.stream().map(WaitMeans::shareColumn)).toList();

  private final Means waits = new Means();
  private final Means stages = new Means();

  private static String shareColumn(String stage) {
    return "wait_" + stage + "_pct";
  }

  @Override
  public void add(long seed, double weight, Row row) {
    WAITS.forEach(column -> waits.add(column, weight, row.number(column)));
    double mean = row.number("wait_mean_s");
    for (String stage : STAGES) {
      // No wait has no shares, but its seed counts, or the stages would not add up to the mean.
      stages.add(stage, weight, mean == 0 ? 0 : mean * row.number(shareColumn(stage)) / 100);
    }
  }

  @Override
  public void write(ObjectNode series) {
    if (!waits.isEmpty()) {
      series.set("waits", waits.json());
      series.set("stages", stages.json());
    }
  }
}
