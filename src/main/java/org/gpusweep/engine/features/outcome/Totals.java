package org.gpusweep.engine.features.outcome;

import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;
import static org.gpusweep.engine.spec.Column.whole;
import static org.gpusweep.engine.spec.Column.wholes;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.LiveCluster;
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
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/** What every run reports. */
public final class Totals implements Feature {
  public static final Table<Outcome> FIGURES =
      Table.inRuns(
          List.of(
              whole("pods_arrived", Outcome::podsArrived, "Pods that arrived; not resident ones."),
              Column.<Outcome>whole("pods_placed", Outcome::podsPlaced, "Arrivals that got a node.")
                  .inSummary(),
              Column.<Outcome>whole(
                      "pods_unplaced", Outcome::podsUnplaced, "Arrivals that got none.")
                  .inSummary(),
              whole("capacity_milli", Outcome::capacityMilli, "The cluster's GPU milli."),
              whole(
                  "arrived_milli", Outcome::arrivedMilli, "GPU demand of residents and arrivals."),
              whole("allocated_milli", Outcome::allocatedMilli, "GPU milli allocated."),
              Column.<Outcome>number(
                      "allocated_pct", Outcome::allocatedPct, "The same, of capacity.")
                  .inSummary(),
              number(
                  "fragmented_milli",
                  Outcome::fragmentedMilli,
                  "Idle GPU milli that typical pods cannot use."),
              Column.<Outcome>number(
                      "fragmented_pct", Outcome::fragmentedPct, "The same, of capacity.")
                  .inSummary(),
              whole("cpu_allocated_milli", Outcome::cpuAllocatedMilli, "Millicores allocated.")));

  private static final Table<ShapeCount> UNPLACED =
      Table.of(
          "unplaced",
          List.of(
              text("shape", row -> row.shape().toString(), "The shape in words."),
              whole("cpu_milli", row -> row.shape().cpuMilli(), "Millicores of one pod."),
              whole("memory_bytes", row -> row.shape().memoryBytes(), "Memory of one pod."),
              whole("num_gpu", row -> row.shape().gpuCount(), "GPUs of one pod."),
              whole("gpu_milli", row -> row.shape().gpuMilli(), "Milli on each of those GPUs."),
              text("gpu_spec", row -> row.shape().gpuSpec(), "The allowed GPU models."),
              whole("count", ShapeCount::count, "Unplaced pods of this shape."),
              whole(
                  "demand_milli",
                  row -> row.count() * row.shape().demandMilli(),
                  "Their GPU demand together.")));

  /** By rank, after the last phase. */
  public static final Table<FinalNode> NODES =
      Table.<FinalNode>of(
              "nodes",
              List.of(
                  text("node", row -> row.node().name(), "The node's name."),
                  text("model", row -> row.node().type().gpuModel(), "Its GPU model."),
                  whole("num_gpu", row -> row.node().type().gpuCount(), "Its GPUs."),
                  whole("pods", row -> row.state().pods(), "The pods on it."),
                  whole("cpu_free_milli", row -> row.state().freeCpuMilli(), "Free millicores."),
                  whole("memory_free_bytes", row -> row.state().freeMemoryBytes(), "Free memory."),
                  whole("gpus_free", row -> row.state().freeGpus(), "Completely free GPUs."),
                  whole("idle_milli", row -> row.state().idleMilli(), "Free GPU milli in all."),
                  wholes(
                      "gpu_free_milli",
                      row -> freeByDevice(row.state()),
                      "Free milli of each device, by index.")))
          .onlyIfKept();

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

  /** A node and what is free on it. */
  public record FinalNode(Node node, NodeState state) {}

  /** How the run's first pass ended. */
  public static Outcome of(Result result) {
    return result.rows(FIGURES).get(0);
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES, UNPLACED, NODES);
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

  @Override
  public void end(Settings settings, Run run) {
    if (run.result().keeps(NODES)) {
      LiveCluster cluster = run.cluster();
      run.result()
          .put(
              NODES,
              IntStream.range(0, cluster.nodes().size())
                  .mapToObj(node -> new FinalNode(cluster.nodes().get(node), cluster.state(node)))
                  .toList());
    }
  }

  private static List<Long> freeByDevice(NodeState state) {
    return IntStream.range(0, state.gpuCount())
        .mapToObj(device -> (long) state.freeMilli(device))
        .toList();
  }
}
