package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.gpusweep.study.results.Row;

/** From {@code phases}: the idle GPUs by class after the first pass, and each phase's totals. */
final class PhaseMeans implements Part {
  private static final List<String> CLASSES =
      List.of(
          "q1_lack_both",
          "q2_lack_gpu",
          "q3_satisfied",
          "q4_lack_cpu",
          "xl_satisfied",
          "xr_lack_cpu",
          "no_access");
  private static final List<String> TOTALS =
      List.of("allocated_pct", "fragmented_pct", "pods_placed", "pods_unplaced");
  private static final int MAX_PHASES = 30;

  static final List<String> COLUMNS =
      Stream.of(List.of("phase_index", "phase", "app"), CLASSES, TOTALS)
          .flatMap(List::stream)
          .toList();

  private final Means idleGpus = new Means();
  private final SortedMap<Long, Map.Entry<String, Means>> phases = new TreeMap<>();

  @Override
  public void add(long seed, double weight, Row row) {
    long index = row.whole("phase_index");
    if (index == 0) {
      CLASSES.forEach(name -> idleGpus.add(name, weight, row.number(name) / 1000));
    }
    if (index < MAX_PHASES) {
      String app = row.text("app");
      String name = (index + 1) + ". " + row.text("phase") + (app.isEmpty() ? "" : ": " + app);
      Means means = phases.computeIfAbsent(index, first -> Map.entry(name, new Means())).getValue();
      TOTALS.forEach(column -> means.add(column, weight, row.number(column)));
    }
  }

  @Override
  public void write(ObjectNode series) {
    if (!idleGpus.isEmpty()) {
      series.set("idle", idleGpus.json());
    }
    ArrayNode json = series.putArray("phases");
    phases.values().forEach(phase -> json.add(phase.getValue().json().put("name", phase.getKey())));
  }
}
