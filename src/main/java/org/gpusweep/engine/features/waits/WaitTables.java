package org.gpusweep.engine.features.waits;

import static org.gpusweep.engine.spec.Column.flag;
import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;
import static org.gpusweep.engine.spec.Column.whole;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.features.waits.QueuedResult.Interval;
import org.gpusweep.engine.features.waits.QueuedResult.Size;
import org.gpusweep.engine.features.waits.QueuedResult.Spread;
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
            number(
                "makespan_s", QueuedResult::makespanS, "From the first arrival to the last event."),
            number(
                "pods_waiting_mean",
                run -> run.means().podsWaiting(),
                "Pods that wait for a node, averaged over time."),
            number(
                "allocated_mean_pct",
                run -> run.means().allocatedPct(),
                "Allocated, of capacity, averaged over time."),
            number(
                "fragmented_mean_pct",
                run -> run.means().fragmentedPct(),
                "Fragmented, of capacity, averaged over time."),
            number(
                "startup_gpu_hours",
                QueuedResult::startupGpuHours,
                "GPU time held by pods that are bound but not ready."),
            number(
                "pool_idle_gpu_hours",
                QueuedResult::poolIdleGpuHours,
                "GPU time held by the idle pods of pools.")));
    for (Stage stage : Stage.ALL) {
      columns.add(
          number(
              "wait_" + stage.word() + "_pct",
              run -> run.stagePct(stage),
              "The share of all waiting that fell in the " + stage.word() + " stage."));
    }

    columns.replaceAll(column -> summarised.contains(column.name()) ? column.inSummary() : column);
    return List.copyOf(columns);
  }

  private static List<Column<Waits>> waitColumns() {
    List<Column<Waits>> columns = new ArrayList<>();
    columns.add(
        whole(
            "pods_counted",
            Waits::podsCounted,
            "Pods that arrived after the warm-up and started. Waits cover these."));
    spread("wait", "time from arrival to ready")
        .forEach(column -> columns.add(column.from(Waits::toReady)));
    spread("completion", "time from arrival to departure")
        .forEach(column -> columns.add(column.from(Waits::toCompletion)));
    return columns;
  }

  private static List<Column<Spread>> spread(String name, String what) {
    return List.of(
        number(name + "_mean_s", Spread::meanS, "The mean " + what + "."),
        number(name + "_median_s", Spread::medianS, "The median " + what + "."),
        number(name + "_p95_s", Spread::p95S, "The 95th percentile of the " + what + "."),
        number(name + "_p99_s", Spread::p99S, "The 99th percentile of the " + what + "."));
  }

  private static List<Column<Size>> sizeColumns() {
    List<Column<Size>> columns = new ArrayList<>();
    columns.add(text("size", Size::name, "cpu, share, or whole GPUs: 1-gpu, 2-gpu and so on."));
    columns.add(whole("num_gpu", Size::gpuCount, "GPUs of one pod."));
    columns.add(
        whole(
            "pods_unplaced",
            size -> size.waits().podsUnplaced(),
            "Pods that arrived after the warm-up and never started."));
    waitColumns().forEach(column -> columns.add(column.from(Size::waits)));
    return columns;
  }

  private static List<Column<Interval>> timelineColumns() {
    return List.of(
        number("time_s", Interval::startS, "The interval's start, from the first arrival."),
        number("interval_s", Interval::lengthS, "Its length. The last one ends with the run."),
        number("pods_waiting", Interval::podsWaiting, "Pods that have arrived and have no node."),
        number("pods_starting", Interval::podsStarting, "Pods that are bound but not ready."),
        number("pods_running", Interval::podsRunning, "Ready pods of the workload."),
        number("pods_idle", Interval::podsIdle, "Ready pods that a pool keeps without a job."),
        number("allocated_pct", Interval::allocatedPct, "Allocated, of GPU capacity."),
        number("fragmented_pct", Interval::fragmentedPct, "Fragmented, of GPU capacity."),
        number("cpu_allocated_pct", Interval::cpuAllocatedPct, "Allocated, of CPU capacity."));
  }

  private static List<Column<PodStages>> stageColumns() {
    List<Column<PodStages>> columns =
        new ArrayList<>(
            List.of(
                text("pod", row -> row.pod().name(), "The pod's name."),
                text("namespace", row -> row.pod().namespace(), "Its namespace."),
                text("gang", PodStages::gang, "Its gang, if it has one."),
                text("node", PodStages::node, "Its node, if it started."),
                text("size", PodStages::size, "Its size, as in waits."),
                flag("counted", PodStages::counted, "Whether it arrived after the warm-up."),
                whole(
                    "arrival_ms", PodStages::arrivalMs, "When it arrived, from the first arrival."),
                whole("bound_ms", row -> orNull(row.boundMs()), "When it got its node."),
                whole("ready_ms", row -> orNull(row.readyMs()), "When it was ready."),
                whole("left_ms", row -> orNull(row.leftMs()), "When it left."),
                whole(
                    "wait_ms",
                    row -> orNull(row.waitMs()),
                    "From arrival to ready: the sum of the eight stages.")));
    for (Stage stage : Stage.ALL) {
      String name = stage.word();
      columns.add(
          whole(name + "_ms", row -> row.stageMs(stage), "Its time in the " + name + " stage."));
      if (stage.serves()) {
        columns.add(
            whole(
                name + "_queued_ms",
                row -> row.queuedMs(stage),
                "The part of " + name + "_ms before it had a slot."));
      }
    }
    return columns;
  }

  private static @Nullable Long orNull(long ms) {
    return ms == PodStages.NEVER ? null : Long.valueOf(ms);
  }
}
