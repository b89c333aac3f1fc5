package org.gpusweep.engine.features.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.gpusweep.engine.queue.Runs.rule;
import static org.gpusweep.engine.queue.Runs.settings;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.waits.PodStages;
import org.gpusweep.engine.features.waits.QueuedResult;
import org.gpusweep.engine.features.work.Checkpoints;
import org.gpusweep.engine.queue.FullScanQueue;
import org.gpusweep.engine.queue.RandomRuns;
import org.gpusweep.engine.queue.Runs;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Outages;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Results;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailurePropertiesTest {
  private static final Simulator SIMULATOR = new Simulator(Registry.builtIn());

  @ParameterizedTest
  @ValueSource(strings = {"any-fit", "fifo"})
  void theQueueBindsAsAFullScanDoesOnThePlainScheduler(String rule) {
    long stopped = 0;
    for (long seed = 0; seed < 80; seed++) {
      Random random = new Random(seed);
      List<Pod> pods = RandomRuns.pods(random, seed % 3 > 0, false);
      Cluster cluster = RandomInputs.cluster(random, 2 + random.nextInt(5));
      List<Outages.Outage> outages = new ArrayList<>();
      for (int i = 0; i < 25; i++) {
        long downMs = 10_000L * random.nextInt(200);
        outages.add(
            new Outages.Outage(
                cluster.nodes().get(random.nextInt(cluster.nodes().size())).name(),
                downMs,
                downMs + 10_000L * (1 + random.nextInt(20)) - 1));
      }
      Setup setup =
          settings(cluster, rule(rule) + "restart_time=" + 15 * random.nextInt(2), pods)
              .set("checkpoint_interval=" + (random.nextBoolean() ? "none" : "40"))
              .set(NodeFailures.TRACE, Setup.input("outages", new Outages(outages, List.of())))
              .policy(Policy.of(RandomRuns.POLICIES.get((int) seed % 5)))
              .seed(seed);
      stopped += FullScanQueue.assertSameBindings(setup).find(NodeFailures.FIGURES).podsStopped();
    }
    assertThat(stopped).isGreaterThan(1000);
  }

  @Test
  void noNodeIsOvercommittedOrUsedWhileDownAndEveryGpuHourIsAccountedFor() {
    double lost = 0;
    for (long seed = 0; seed < 120; seed++) {
      Audit audit = new Audit();
      Result result = SIMULATOR.run(failing(seed, false).build(), Results.ALL, audit);

      Checkpoints.GpuHours hours = result.find(Checkpoints.FIGURES);
      QueuedResult queued = Runs.queued(result);
      assertThat(
              hours.useful()
                  + hours.lost()
                  + hours.restart()
                  + hours.checkpoint()
                  + queued.startupGpuHours()
                  + queued.poolIdleGpuHours())
          .as("seed %d", seed)
          .isCloseTo(audit.heldMilliMs / 3.6e9, within(1e-9));
      assertThat(hours.useful())
          .as("seed %d", seed)
          .isCloseTo(audit.finishedMilliMs() / 3.6e9, within(1e-9));
      assertThat(audit.finished + Totals.of(result).podsUnplaced())
          .isEqualTo(Totals.of(result).podsArrived());
      for (PodStages pod : Runs.stages(result).stream().filter(PodStages::started).toList()) {
        assertThat(Stage.ALL.stream().mapToLong(pod::stageMs).sum()).isEqualTo(pod.waitMs());
      }
      lost += hours.lost();
    }
    assertThat(lost).isGreaterThan(10);
  }

  @Test
  void theScoreCacheFollowsNodesThatGoAndComeBack() {
    for (long seed = 0; seed < 40; seed++) {
      Settings settings = failing(seed, seed % 2 == 0).build();
      assertThat(Results.cells(SIMULATOR.run(settings, Results.ALL)))
          .isEqualTo(
              Results.cells(
                  new Simulator(Registry.builtIn(), Engine.PLAIN).run(settings, Results.ALL)));
    }
  }

  @Test
  void nodesFailAtTheSameTimesUnderEveryPolicyAndAtOthersWithAnotherSeed() {
    Set<List<String>> all = new HashSet<>();
    for (long seed = 0; seed < 6; seed++) {
      for (String policy : RandomRuns.POLICIES) {
        Audit audit = new Audit();
        SIMULATOR.run(
            failing(1, false).seed(seed).policy(Policy.of(policy)).build(), Set.of(), audit);
        all.add(audit.switches.subList(0, 6));
      }
      assertThat(all).hasSize((int) seed + 1);
    }
  }

  private static Setup failing(long seed, boolean stream) {
    return RandomRuns.anything(seed, stream)
        .set("failures.every=exponential(600); failures.repair=uniform(0 100)")
        .set("restart_time=%s; checkpoint_time=%s".formatted(seed % 2 * 7, seed % 3))
        .set("checkpoint_interval=" + (seed % 4 == 0 ? "none" : "25"));
  }

  /** Keeps its own books, from the events alone. */
  private static final class Audit implements Listener {
    final Set<Task> placed = new HashSet<>();
    final Set<Task> worked = new HashSet<>();
    final Set<Integer> down = new HashSet<>();
    final List<String> switches = new ArrayList<>();
    List<Node> nodes = List.of();
    double heldMilliMs;
    long finished;
    long nowMs;

    @Override
    public void trying(String phase, Pod pod, LiveCluster cluster) {
      nodes = cluster.nodes();
    }

    @Override
    public void bound(Task task) {
      placed.add(task);
      int node = task.placement().node();
      NodeType type = nodes.get(node).type();
      long cpu = 0;
      long memory = 0;
      int[] milli = new int[type.gpuCount()];
      for (Task other : placed) {
        if (other.placement().node() == node) {
          cpu += other.shape().cpuMilli();
          memory += other.shape().memoryBytes();
          other
              .placement()
              .deviceList()
              .forEach(device -> milli[device] += other.shape().gpuMilli());
        }
      }
      assertThat(cpu).isLessThanOrEqualTo(type.cpuMilli());
      assertThat(memory).isLessThanOrEqualTo(type.memoryBytes());
      assertThat(Arrays.stream(milli).max().orElse(0)).isLessThanOrEqualTo(1000);
      assertThat(down).doesNotContain(node);
    }

    @Override
    public void stopped(Task task, Cause cause) {
      assertThat(placed.remove(task)).isTrue();
      finished += cause == Cause.FINISHED ? 1 : 0;
      if (!task.isSpare()) {
        worked.add(task);
      }
    }

    @Override
    public void switched(int node) {
      switches.add(node + "@" + nowMs);
      if (!down.remove(node)) {
        down.add(node);
      }
      assertThat(placed).noneMatch(task -> task.placement().node() == node);
    }

    @Override
    public void elapsing(long untilMs, boolean measured) {
      heldMilliMs +=
          (double) (untilMs - nowMs)
              * placed.stream().mapToLong(task -> task.shape().demandMilli()).sum();
      nowMs = untilMs;
    }

    /** A pod that was given up has done only what it saved. */
    double finishedMilliMs() {
      assertThat(
              worked.stream().filter(task -> task.doneMs() == task.arrival().durationMs()).count())
          .isGreaterThanOrEqualTo(finished);
      return worked.stream()
          .mapToDouble(task -> (double) task.doneMs() * task.shape().demandMilli())
          .sum();
    }
  }
}
