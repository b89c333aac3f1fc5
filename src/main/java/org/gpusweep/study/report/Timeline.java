package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.study.results.Row;

/** From {@code timeline}: one run's load, with intervals merged until they are few enough. */
final class Timeline extends OneRun {
  static final List<String> COLUMNS =
      List.of(
          "time_s", "interval_s", "allocated_pct", "pods_waiting", "pods_starting", "pods_running");
  static final int MAX_POINTS = 250;

  private static final int TIME = 0;
  private static final int LENGTH = 1;

  private final List<double[]> rows = new ArrayList<>();

  Timeline() {
    super("timeline");
  }

  @Override
  void clear() {
    rows.clear();
  }

  @Override
  void take(Row row) {
    rows.add(COLUMNS.stream().mapToDouble(row::number).toArray());
  }

  @Override
  void writeRun(ObjectNode json) {
    int merged = (rows.size() + MAX_POINTS - 1) / MAX_POINTS;
    List<List<double[]>> groups = new ArrayList<>();
    for (int start = 0; start < rows.size(); start += merged) {
      groups.add(rows.subList(start, Math.min(start + merged, rows.size())));
    }
    json.set("time_s", PageJson.numbers(groups, group -> group.get(0)[TIME]));
    for (int i = LENGTH + 1; i < COLUMNS.size(); i++) {
      int column = i;
      json.set(COLUMNS.get(i), PageJson.numbers(groups, group -> meanOverTime(group, column)));
    }
  }

  private static double meanOverTime(List<double[]> group, int column) {
    return group.stream().mapToDouble(row -> row[column] * row[LENGTH]).sum()
        / group.stream().mapToDouble(row -> row[LENGTH]).sum();
  }
}
