package org.gpusweep.engine.features.waits;

import static org.gpusweep.engine.spec.Column.flag;
import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;
import static org.gpusweep.engine.spec.Column.whole;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.features.Sample;
import org.gpusweep.engine.features.waits.QueuedResult.Interval;
import org.gpusweep.engine.features.waits.QueuedResult.Size;
import org.gpusweep.engine.features.waits.QueuedResult.Waits;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Table;
import org.jspecify.annotations.Nullable;

/** The columns and tables of a queued replay. */
public final class WaitTables {
  public static final Table<QueuedResult> FIGURES = Table.inRuns(runColumns());

  /** From the smallest pods to the largest. */
  public static final Table<Size> SIZES = Table.of("waits", sizeColumns());

  public static final Table<Interval> TIMELINE = Table.of("timeline", timelineColumns());
  public static final Table<PodStages> STAGES = Table.of("stages", stageColumns()).onlyIfKept();

  private WaitTables() {}

  private static List<Column<QueuedResult>> runColumns() {
    Set<String> summarised =
        Set.of(
            "wait_mean_s",
            "wait_p95_s",
            "wait_p99_s",
            "completion_mean_s",
            "makespan_s",
            "allocated_mean_pct",
            "startup_gpu_hours");
    List<Column<QueuedResult>> columns = new ArrayList<>();
    waitColumns().forEach(column -> columns.add(column.from(QueuedResult::waits)));
    columns.addAll(
        List.of(
            number("makespan_s", QueuedResult::makespanS),
            number("pods_waiting_mean", run -> run.means().podsWaiting()),
            number("allocated_mean_pct", run -> run.means().allocatedPct()),
            number("fragmented_mean_pct", run -> run.means().fragmentedPct()),
            number("startup_gpu_hours", QueuedResult::startupGpuHours),
            number("pool_idle_gpu_hours", QueuedResult::poolIdleGpuHours)));
    for (Stage stage : Stage.ALL) {
      columns.add(number("wait_" + stage.word() + "_pct", run -> run.stagePct(stage)));
    }

    columns.replaceAll(column -> summarised.contains(column.name()) ? column.inSummary() : column);
    return List.copyOf(columns);
  }

  private static List<Column<Waits>> waitColumns() {
    List<Column<Waits>> columns = new ArrayList<>();
    columns.add(whole("pods_counted", Waits::podsCounted));
    Sample.Summary.columns("wait").forEach(column -> columns.add(column.from(Waits::toReady)));
    Sample.Summary.columns("completion")
        .forEach(column -> columns.add(column.from(Waits::toCompletion)));
    return columns;
  }

  private static List<Column<Size>> sizeColumns() {
    List<Column<Size>> columns = new ArrayList<>();
    columns.add(text("size", Size::name));
    columns.add(whole("num_gpu", Size::gpuCount));
    columns.add(whole("pods_unplaced", size -> size.waits().podsUnplaced()));
    waitColumns().forEach(column -> columns.add(column.from(Size::waits)));
    return columns;
  }

  private static List<Column<Interval>> timelineColumns() {
    return List.of(
        number("time_s", Interval::startS),
        number("interval_s", Interval::lengthS),
        number("pods_waiting", Interval::podsWaiting),
        number("pods_starting", Interval::podsStarting),
        number("pods_running", Interval::podsRunning),
        number("pods_idle", Interval::podsIdle),
        number("allocated_pct", Interval::allocatedPct),
        number("fragmented_pct", Interval::fragmentedPct),
        number("cpu_allocated_pct", Interval::cpuAllocatedPct),
        number("nodes", Interval::nodes));
  }

  private static List<Column<PodStages>> stageColumns() {
    List<Column<PodStages>> columns =
        new ArrayList<>(
            List.of(
                text("pod", row -> row.pod().name()),
                text("namespace", row -> row.pod().namespace()),
                text("gang", PodStages::gang),
                text("node", PodStages::node),
                text("size", PodStages::size),
                flag("counted", PodStages::counted),
                whole("arrival_ms", PodStages::arrivalMs),
                whole("bound_ms", row -> orNull(row.boundMs())),
                whole("ready_ms", row -> orNull(row.readyMs())),
                whole("left_ms", row -> orNull(row.leftMs())),
                whole("wait_ms", row -> orNull(row.waitMs()))));
    for (Stage stage : Stage.ALL) {
      String name = stage.word();
      columns.add(whole(name + "_ms", row -> row.stageMs(stage)));
      if (stage.serves()) {
        columns.add(whole(name + "_queued_ms", row -> row.queuedMs(stage)));
      }
    }
    return columns;
  }

  private static @Nullable Long orNull(long ms) {
    return ms == PodStages.NEVER ? null : Long.valueOf(ms);
  }
}
