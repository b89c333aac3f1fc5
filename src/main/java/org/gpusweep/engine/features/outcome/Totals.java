package org.gpusweep.engine.features.outcome;

import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;
import static org.gpusweep.engine.spec.Column.whole;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.PodShape;

/** What every run reports. */
public final class Totals implements Feature {
  public static final Table<Outcome> FIGURES =
      Table.inRuns(
          List.of(
              whole("pods_arrived", Outcome::podsArrived),
              Column.<Outcome>whole("pods_placed", Outcome::podsPlaced).inSummary(),
              Column.<Outcome>whole("pods_unplaced", Outcome::podsUnplaced).inSummary(),
              whole("capacity_milli", Outcome::capacityMilli),
              whole("arrived_milli", Outcome::arrivedMilli),
              whole("allocated_milli", Outcome::allocatedMilli),
              Column.<Outcome>number("allocated_pct", Outcome::allocatedPct).inSummary(),
              number("fragmented_milli", Outcome::fragmentedMilli),
              Column.<Outcome>number("fragmented_pct", Outcome::fragmentedPct).inSummary(),
              whole("cpu_allocated_milli", Outcome::cpuAllocatedMilli)));

  private static final Table<ShapeCount> UNPLACED =
      Table.of(
          "unplaced",
          List.of(
              text("shape", row -> row.shape().toString()),
              whole("cpu_milli", row -> row.shape().cpuMilli()),
              whole("memory_bytes", row -> row.shape().memoryBytes()),
              whole("num_gpu", row -> row.shape().gpuCount()),
              whole("gpu_milli", row -> row.shape().gpuMilli()),
              text("gpu_spec", row -> row.shape().gpuSpec()),
              whole("count", ShapeCount::count),
              whole("demand_milli", row -> row.count() * row.shape().demandMilli())));

  public static final Objective ALLOCATED =
      new Objective(
          Figure.ALLOCATED,
          Objective.Unit.PERCENT,
          "Allocated",
          "GPUs allocated",
          "%s%% of GPU capacity is allocated",
          List.of(Figure.FRAGMENTED, Figure.UNPLACED),
          Need.NOTHING);
  private static final Objective PLACED =
      new Objective(
          new Figure("pods_placed", "placed", 1),
          Objective.Unit.PODS,
          "Placed",
          "pods placed",
          "%s pods are placed",
          List.of(Figure.UNPLACED),
          ScenarioKeys.RECORDED_TIMES);

  private record ShapeCount(PodShape shape, long count) {}

  /** How the run's first pass ended. */
  public static Outcome of(Result result) {
    return result.rows(FIGURES).get(0);
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES, UNPLACED);
  }

  @Override
  public List<Objective> objectives() {
    return List.of(ALLOCATED, PLACED);
  }

  @Override
  public void follow(Settings settings, Scenario scenario, Run run) {
    Outcome outcome = run.outcome();
    run.result().put(FIGURES, List.of(outcome));
    Map<PodShape, Long> counts = new LinkedHashMap<>();
    outcome.unplaced().forEach(pod -> counts.merge(pod.shape(), 1L, Long::sum));
    List<ShapeCount> rows = new ArrayList<>();
    counts.forEach((shape, count) -> rows.add(new ShapeCount(shape, count)));
    run.result().put(UNPLACED, rows);
  }
}
