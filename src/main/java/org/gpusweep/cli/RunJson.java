package org.gpusweep.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Supplier;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.idle.IdleGpus;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.features.waits.WaitTables;
import org.gpusweep.engine.scheduler.Explanation;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.simulation.JobStory;
import org.gpusweep.engine.simulation.PodStory;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.Pod;
import org.gpusweep.study.job.GridRun;

/** What {@code simulate} and {@code explain} answer, as JSON. */
final class RunJson {
  /** Beside {@code runs}, the tables that are short and have no flag of their own. */
  private static final List<String> LISTED = List.of("unplaced", "phases", "moves");

  private RunJson() {}

  /** The run's summary row, its account of GPUs as {@code status} words it, and tables. */
  static ObjectNode of(GridRun run, Result result) {
    ObjectNode json = settings(run);
    Outcome outcome = Totals.of(result);
    json.set("gpus", Json.number(outcome.capacityMilli() / 1000.0));
    json.set("allocated", Json.number(outcome.allocatedMilli() / 1000.0));
    result.rows(IdleGpus.FIGURES).forEach(account -> Json.putAccount(json, account));
    Features.tables().stream()
        .filter(table -> table.name().equals(Table.RUNS))
        .forEach(table -> put(table, result, () -> json));
    json.set(Figure.CEILING.column(), Json.cell(run.ceilingPct()));
    Features.tables().stream()
        .filter(table -> LISTED.contains(table.name()))
        .forEach(table -> put(table, result, json.putArray(table.name())::addObject));
    return json.set("warnings", Json.cell(result.warnings()));
  }

  static ObjectNode of(GridRun run, PodStory story) {
    Pod pod = story.pod();
    ObjectNode json = settings(run).put("pod", pod.name()).put("namespace", pod.namespace());
    json.putObject("requests")
        .put("cpu_milli", pod.shape().cpuMilli())
        .put("memory_bytes", pod.shape().memoryBytes())
        .set("gpus", Json.number(pod.shape().physicalGpus()));
    json.put("placed", story.steps().stream().anyMatch(step -> !step.event().node().isEmpty()));
    ArrayNode steps = json.putArray("steps");
    for (PodStory.Step step : story.steps()) {
      ObjectNode entry = Json.putRow(steps.addObject(), Placements.TABLE, step.event());
      if (step.explanation() != null) {
        explain(entry, step.explanation());
      }
    }
    ArrayNode victims = json.putArray("victims");
    story.victims().forEach(event -> Json.putRow(victims.addObject(), Placements.TABLE, event));
    story.result().rows(WaitTables.STAGES).stream()
        .filter(stages -> Pod.BY_NAME.compare(stages.pod(), pod) == 0)
        .forEach(stages -> Json.putRow(json.putObject("stages"), WaitTables.STAGES, stages));
    JobText.putDecisions(json, JobStory.decisionsOf(List.of(pod), story.result()));
    return json.set("warnings", Json.cell(story.result().warnings()));
  }

  private static void explain(ObjectNode step, Explanation explanation) {
    step.put("nodes", explanation.nodeCount()).put("nodes_that_fit", explanation.fittingCount());
    ArrayNode filters = step.putArray("filters");
    for (Explanation.Removal removal : explanation.removals()) {
      ObjectNode filter =
          filters
              .addObject()
              .put("filter", removal.filter())
              .put("removed", removal.nodes().size());
      removal.reasons().forEach(filter.putObject("reasons")::put);
    }
    ArrayNode best = step.putArray("best");
    for (Explanation.Ranked ranked : explanation.best()) {
      ObjectNode scores =
          best.addObject()
              .put("node", ranked.node().name())
              .put("total", ranked.total())
              .putObject("scores");
      for (int i = 0; i < explanation.plugins().size(); i++) {
        scores.put(explanation.plugins().get(i).name(), ranked.scores().get(i));
      }
    }
  }

  static ObjectNode settings(GridRun run) {
    ObjectNode json = Json.object().put("run_id", run.id());
    for (String column : List.of("cluster", "workload", "policy", "seed", "replay")) {
      json.set(column, Json.cell(run.cell(column)));
    }
    return json;
  }

  private static <R> void put(Table<R> table, Result result, Supplier<ObjectNode> place) {
    result.rows(table).forEach(row -> Json.putRow(place.get(), table, row));
  }
}
