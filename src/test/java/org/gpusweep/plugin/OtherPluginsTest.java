package org.gpusweep.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.phases.PhaseTables;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.queue.RandomRuns;
import org.gpusweep.engine.queue.Runs;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;
import org.gpusweep.plugin.Made.MadeDescheduler;
import org.gpusweep.plugin.Made.MadeFilter;
import org.gpusweep.plugin.Made.MadeQueue;
import org.gpusweep.plugin.QueueFactory.Mode;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Results;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Users' queues, filters and deschedulers. */
class OtherPluginsTest {
  @ParameterizedTest
  @CsvSource({
    "sjf, BLOCKING, true",
    "sjf, BLOCKING, false",
    "srtf, PREEMPTIVE, false",
    "any-fit, PASSING, false",
    "fifo, BLOCKING, false"
  })
  void aQueueThatRestatesABuiltInOneGivesItsRows(String builtIn, Mode mode, boolean fixed) {
    QueueOrder order = builtIn.startsWith("s") ? job -> job.remainingMs() : job -> 0;
    Simulator simulator = simulator(new MadeQueue(mode, true, fixed, order), Engine.CACHED);
    for (long seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      Setup setup =
          Runs.settings(
                  RandomInputs.cluster(random, 2 + random.nextInt(5)),
                  "restart_time=5",
                  RandomRuns.pods(random, true, false))
              .seed(seed);

      assertThat(Results.cells(simulator.run(setup.set("queue=mine").build(), Results.ALL)))
          .as("seed %d", seed)
          .isEqualTo(
              Results.cells(simulator.run(setup.set("queue=" + builtIn).build(), Results.ALL)));
    }
  }

  @Test
  void aQueueSeesWhatASchedulerWouldAndNoDurationsUnlessItSaysSo() {
    List<String> seen = new ArrayList<>();
    QueueOrder order =
        job -> {
          seen.add(
              "%s %s %s %s %s %s %s"
                  .formatted(
                      job.nowMs(),
                      job.arrivalMs(),
                      job.pods(),
                      job.gpuMilli(),
                      job.tenant(),
                      job.serviceMs(),
                      job.isRunning()));
          return 0;
        };
    Pod late = Runs.with(Runs.pod("b", 2, 4, 10), spec -> spec.withTenant("vision"));
    Settings settings =
        Runs.settings(Runs.nodes(2), "queue=mine", List.of(Runs.pod("a", 1, 0, 10), late)).build();

    simulator(new MadeQueue(Mode.PREEMPTIVE, false, false, order), Engine.CACHED)
        .run(settings, Set.of());

    assertThat(seen).contains("4000 0 1 1000  4000 true", "4000 4000 1 2000 vision 0 false");
    assertThatThrownBy(
            () ->
                simulator(
                        new MadeQueue(Mode.BLOCKING, false, false, job -> job.remainingMs()),
                        Engine.CACHED)
                    .run(settings, Set.of()))
        .hasMessageContaining("knowsDurations");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFilterHoldsInEveryModeWithAndWithoutTheCache(boolean fixed) {
    NodeFilter rule =
        (pod, node, state) ->
            pod.shape().isShare() && (fixed ? node.type().gpuCount() > 2 : state.gpuPods() > 1)
                ? "node(s) were not for shares"
                : null;
    int refused = 0;
    for (long seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      Cluster cluster = RandomInputs.cluster(random, 5);
      Settings settings =
          Setup.of(cluster, Workload.of(RandomRuns.pods(random, false, false)))
              .set("filter=mine")
              .replay(ReplayMode.values()[(int) seed % 3])
              .seed(seed)
              .build();
      Listener audit =
          new Listener() {
            LiveCluster live;

            @Override
            public void trying(String phase, Pod pod, LiveCluster now) {
              live = now;
            }

            @Override
            public void bound(Task task) {
              Placement at = task.placement();
              assertThat(
                      rule.reject(
                          task.pod(),
                          live.nodes().get(at.node()),
                          live.state(at.node()).without(task.shape(), at.devices())))
                  .isNull();
            }
          };

      Result result =
          simulator(new MadeFilter(fixed, rule), Engine.CACHED).run(settings, Results.ALL, audit);

      assertThat(Results.cells(result))
          .isEqualTo(
              Results.cells(
                  simulator(new MadeFilter(false, rule), Engine.PLAIN).run(settings, Results.ALL)));
      refused +=
          result.rows(Placements.TABLE).stream()
                  .anyMatch(event -> event.reason().contains("not for shares"))
              ? 1
              : 0;
    }
    assertThat(refused).isPositive();
  }

  @Test
  void aDeschedulerEvictsThePodThatItPicks() {
    Settings settings =
        Setup.of(
                Runs.nodes(4), Workload.of(List.of(Runs.pod("a", 1, 0, 1), Runs.pod("b", 1, 0, 1))))
            .set("deschedule.policy=mine; deschedule.ratio=1")
            .build();

    Result result =
        simulator(new MadeDescheduler(pods -> pods.size() - 1), Engine.CACHED)
            .run(settings, Set.of());

    assertThat(result.rows(PhaseTables.MOVES))
        .extracting(move -> move.pod().name())
        .containsExactly("b");
  }

  @Test
  void theContractCheckFindsEachKindOfFault() {
    int[] calls = {0};

    assertThat(PluginCheck.verify(new MadeQueue(Mode.BLOCKING, false, true, job -> job.gpuMilli())))
        .isPositive();
    assertFault(
        () -> PluginCheck.verify(new MadeQueue(Mode.BLOCKING, false, false, job -> calls[0]++)),
        "arguments alone");
    assertFault(
        () ->
            PluginCheck.verify(
                new MadeQueue(Mode.BLOCKING, false, false, job -> job.remainingMs())),
        "knowsDurations");
    assertFault(
        () -> PluginCheck.verify(new MadeQueue(Mode.BLOCKING, false, true, job -> -job.nowMs())),
        "isFixed");
    assertFault(
        () ->
            PluginCheck.verify(
                new MadeQueue(Mode.BLOCKING, false, false, job -> 0.0 / job.gpuMilli())),
        "not a number");
    assertFault(
        () ->
            PluginCheck.verify(
                new MadeFilter(false, (pod, node, state) -> pod.name().length() > 3 ? "" : null)),
        "the name");
    assertFault(
        () ->
            PluginCheck.verify(
                new MadeFilter(false, (pod, node, state) -> state.pods() == 0 ? "" : null)),
        "the empty node");
    assertFault(
        () ->
            PluginCheck.verify(
                new MadeFilter(true, (pod, node, state) -> state.pods() > 0 ? "" : null)),
        "isFixed");
    assertFault(() -> PluginCheck.verify(new MadeDescheduler(pods -> 0)), "not one of the pods");
  }

  private static void assertFault(Runnable check, String words) {
    assertThatThrownBy(check::run)
        .isInstanceOf(PluginCheck.Violation.class)
        .hasMessageContaining(words);
  }

  private static Simulator simulator(Extension plugin, Engine engine) {
    return new Simulator(Registry.with(List.of(plugin)), engine);
  }
}
