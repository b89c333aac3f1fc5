package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.features.agent.NodeAgent;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.waits.PodStages;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.input.text.Source;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.GridRun;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.testing.Results;
import org.junit.jupiter.api.Test;

/** The three example jobs, read from their files and simulated. */
class FieldReportsTest {
  @Test
  void onlyDroppingFsGroupOrLeavingTheRootAloneShortensTheVolumeMount() {
    Map<GridRun, Result> runs = simulate("slow-volume-mount");
    assertThat(runs).hasSize(12);
    assertThat(runs.keySet())
        .extracting(run -> run.cell("cluster"))
        .contains("one-zone", "three-zones");
    runs.forEach(
        (run, result) -> {
          Object workload = run.cell("workload");
          boolean helps =
              workload.equals("no-fs-group")
                  || (workload.equals("on-root-mismatch")
                      && run.cell("startup_root_reset").equals(false));
          assertThat(Runs.stages(result)).hasSize(3);
          for (PodStages pod : Runs.stages(result)) {
            long bindingToPullMs =
                pod.readyMs() - pod.stageMs(Stage.START) - pod.stageMs(Stage.PULL) - pod.boundMs();
            assertThat(bindingToPullMs).isEqualTo(helps ? 4000 : 49_000);
          }
          assertThat(Runs.meanWait(result)).isEqualTo(helps ? 4 : 49);
        });
  }

  @Test
  void runnersOfABurstAreReadyInWavesOfAsManyAsThereAreWorkers() {
    Map<Object, Double> means = new HashMap<>();
    simulate("runner-burst")
        .forEach(
            (run, result) -> {
              long workers = (Long) run.cell("startup_workers");
              means.put(workers, Runs.meanWait(result));
              for (int k = 1; k <= 10; k++) {
                assertThat(Runs.stages(result).get(k - 1).readyMs())
                    .isEqualTo((k + workers - 1) / workers * 65_000);
              }
            });
    assertThat(means).isEqualTo(Map.of(1L, 357.5, 2L, 195.0, 4L, 117.0, 10L, 65.0));
  }

  @Test
  void theAgentSaturatesItsNodeFrom60TasksOrFrom120WithALongerInterval() {
    Map<GridRun, Result> runs = simulate("agent-overhead");
    assertThat(runs).hasSize(12);
    Map<String, NodeAgent.AgentFigures> agents = new HashMap<>();
    runs.forEach(
        (run, result) -> {
          NodeAgent.AgentFigures agent = result.find(NodeAgent.FIGURES);
          agents.put(run.cell("agent_interval") + " " + run.cell("agent_max_tasks"), agent);
          int from = run.cell("agent_interval").equals("5s") ? 60 : 120;
          boolean saturates = !(run.cell("agent_max_tasks") instanceof Long most) || most >= from;
          assertThat(agent.saturatedFromTasks()).isEqualTo(saturates ? from : null);
          assertThat(agent.saturatedS() > 0).isEqualTo(saturates);
        });
    assertThat(agents.get("5s 30").peakCores()).isCloseTo(1.3125, within(1e-9));
    // The 60th task arrives at 590 s, and the 71st of the 130 leaves at 4300 s.
    assertThat(agents.get("5s null").saturatedS()).isEqualTo(4300 - 590);
  }

  private static Map<GridRun, Result> simulate(String name) {
    Source file = Source.of(Path.of("jobs", name + ".yaml"));
    Grid grid = JobSpec.read(file).grid(Registry.builtIn());
    assertThat(grid.warnings()).isEmpty();
    Map<GridRun, Result> runs = new LinkedHashMap<>();
    for (int i = 0; i < grid.size(); i++) {
      Result result = new Simulator(Registry.builtIn()).run(grid.run(i).settings(), Results.ALL);
      assertThat(result.warnings()).isEmpty();
      assertThat(result.find(Totals.FIGURES).unplaced()).isEmpty();
      runs.put(grid.run(i), result);
    }
    return runs;
  }
}
