package org.gpusweep.engine.features.agent;

import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.whole;

import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Type;
import org.jspecify.annotations.Nullable;

/** A node agent that runs a watcher for each task, each scanning all processes at an interval. */
public final class NodeAgent implements Feature {
  private static final Type<Double> CORES = Type.number(0, 1_000_000);

  static final Key<Double> BASE_CORES =
      Key.of("agent.base_cores", CORES, 0.0, "A node's load without any task.");
  static final Key<Double> SCAN =
      Key.of(
          "agent.scan_core_s",
          CORES,
          0.0,
          "The CPU seconds of one watcher's scan, whatever the number of tasks.");
  static final Key<Double> SCAN_PER_TASK =
      Key.of(
          "agent.scan_per_task_core_s",
          CORES,
          0.0,
          "The further CPU seconds of one scan for each task on the node.");
  static final Key<Long> INTERVAL =
      Key.of("agent.interval", Type.millis(1), 5000L, "The time between a watcher's scans.")
          .needsAnyOf(SCAN, SCAN_PER_TASK);
  private static final Key<Integer> MAX_TASKS =
      Key.optional("agent.max_tasks", Type.limit(), "The most pods on a node.");

  /** A run has this row only if the agent costs anything. */
  public static final Table<AgentFigures> FIGURES =
      Table.inRuns(
          List.of(
              Column.<AgentFigures>number("agent_saturated_s", AgentFigures::saturatedS)
                  .inSummary(),
              number("agent_saturated_node_s", AgentFigures::saturatedNodeS),
              whole("agent_saturated_from_tasks", AgentFigures::saturatedFromTasks),
              number("agent_peak_cores", AgentFigures::peakCores),
              whole("agent_peak_tasks", AgentFigures::peakTasks)));

  /** What the columns of its table say. */
  public record AgentFigures(
      double saturatedS,
      double saturatedNodeS,
      double peakCores,
      int peakTasks,
      @Nullable Integer saturatedFromTasks) {}

  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(BASE_CORES, SCAN, SCAN_PER_TASK, INTERVAL, MAX_TASKS);
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES);
  }

  @Override
  public Scenario prepare(Settings settings, Scenario scenario) {
    Integer most = settings.find(MAX_TASKS);
    return most == null
        ? scenario
        : scenario.withNodeTypes(
            type -> type.with(Math.min(type.maxPods(), most), type.counters()));
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    if (settings.get(BASE_CORES) + settings.get(SCAN) + settings.get(SCAN_PER_TASK) > 0) {
      AgentLoad load = new AgentLoad(settings, run);
      run.listen(load);
      run.afterFirstPass(() -> run.result().put(FIGURES, List.of(load.figures())));
    }
  }
}
