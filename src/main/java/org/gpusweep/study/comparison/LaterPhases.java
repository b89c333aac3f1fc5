package org.gpusweep.study.comparison;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.gpusweep.engine.features.phases.Phases;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Row;
import org.jspecify.annotations.Nullable;

/**
 * What runs do after their first pass, where {@code runs} stops. It is worked out from {@code
 * phases}, and read as further columns of {@code runs}.
 */
public final class LaterPhases {
  static final String FREED = "freed_gpus";
  public static final String MOVED = "pods_evicted";
  static final String LOST = "evicted_pods_lost";
  static final String PLACED = "later_pods_placed";
  public static final List<String> COLUMNS = List.of(FREED, MOVED, LOST, PLACED);

  private static final List<String> PLACING_AXES =
      List.of("clone_ratio", "new_workload", "apps", "apps_order");

  /** By run id, in the order of {@link #COLUMNS}. */
  private final Map<String, double[]> runs = new HashMap<>();

  private double firstFragmentedMilli;
  private boolean descheduled;

  /** The table is left unread if no setting of the folder asks for a later phase. */
  LaterPhases(ResultFolder folder) {
    Stream<String> settings =
        Stream.concat(
            ComparisonsTable.axesOf(folder).stream(),
            folder.manifest().fixedSettings().keySet().stream());
    if (settings.anyMatch(column -> measureOf(column) != null)) {
      folder.scan(
          "phases",
          List.of(
              Manifest.RUN_ID,
              "phase",
              "phase_index",
              "fragmented_milli",
              "pods_placed",
              "pods_unplaced"),
          this::add);
    }
  }

  /** The measure that shows what an axis does, if the first pass cannot; otherwise null. */
  public static @Nullable String measureOf(String axis) {
    return new Compared(axis).isDescheduling()
        ? FREED
        : PLACING_AXES.contains(axis) ? PLACED : null;
  }

  private void add(Row row) {
    if (row.whole("phase_index") == 0) {
      firstFragmentedMilli = row.number("fragmented_milli");
      return;
    }
    double[] figures =
        runs.computeIfAbsent(row.text(Manifest.RUN_ID), first -> new double[COLUMNS.size()]);
    if (row.text("phase").equals(Phases.RESCHEDULE)) {
      descheduled = true;
      figures[COLUMNS.indexOf(FREED)] =
          (firstFragmentedMilli - row.number("fragmented_milli")) / 1000;
      figures[COLUMNS.indexOf(MOVED)] = row.number("pods_placed") + row.number("pods_unplaced");
      figures[COLUMNS.indexOf(LOST)] = row.number("pods_unplaced");
    } else {
      figures[COLUMNS.indexOf(PLACED)] += row.number("pods_placed");
    }
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  boolean descheduled() {
    return descheduled;
  }

  /** 0 for a run that has only its first pass. */
  double of(String runId, String column) {
    double[] figures = runs.get(runId);
    return figures == null ? 0 : figures[COLUMNS.indexOf(column)];
  }
}
