package org.gpusweep.engine.features.autoscale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.settings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.cost.Bill;
import org.gpusweep.engine.features.cost.Money;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.queue.RandomRuns;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeCatalog;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Offer;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Results;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AutoscalingPropertiesTest {
  private static final Simulator SIMULATOR = new Simulator(Registry.builtIn());
  private static final long BOOT_MS = 45_000;

  @Test
  void podsRunOnlyOnNodesThatAreThereAndEveryNodeHourIsPaidFor() {
    long drained = 0;
    long removed = 0;
    for (long seed = 0; seed < 150; seed++) {
      Settings settings = anything(seed).build();
      Audit audit = new Audit(NodeGroups.types(settings));
      SIMULATOR.check(settings);
      Result result = SIMULATOR.run(settings, Results.ALL, audit);
      Money money = result.find(Bill.FIGURES);

      assertThat(result.find(Bill.HOURS) * 3.6e6)
          .as("seed %d", seed)
          .isCloseTo(audit.nodeMs + audit.ownMs * settings.cluster().nodes().size(), within(1e-3));
      assertThat(money.total() * 3.6e6).as("seed %d", seed).isCloseTo(audit.priceMs, within(1e-3));
      assertThat(money.allocated() + money.usable() + money.stranded())
          .isCloseTo(money.total(), within(1e-9));
      assertThat(money.booting()).isBetween(0.0, money.stranded());
      assertThat(audit.finished + Totals.of(result).podsUnplaced())
          .as("seed %d", seed)
          .isEqualTo(Totals.of(result).podsArrived());
      drained += result.find(Autoscaling.FIGURES).drained();
      removed += audit.removed;
    }
    assertThat(drained).isGreaterThan(100);
    assertThat(removed).isGreaterThan(300);
  }

  @ParameterizedTest
  @ValueSource(strings = {"any-fit", "fifo", "sjf", "backfill", "srtf", "las"})
  void everyPodThatTheFullGroupsCouldTakeIsServed(String queue) {
    for (long seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      List<Pod> pods = RandomRuns.pods(random, false, false);
      List<Node> groups = groups(random);
      Result fixed = run(settings(Cluster.of(groups), "queue=" + queue, pods));
      Result scaled =
          run(scaled(settings(Cluster.of(List.of()), "queue=" + queue, pods), groups, seed));

      assertThat(Totals.of(scaled).unplaced())
          .as("seed %d", seed)
          .containsExactlyInAnyOrderElementsOf(Totals.of(fixed).unplaced());
    }
  }

  @Test
  void noGangIsLeftWaitingForNodesThatCouldBeBought() {
    for (long seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      List<Pod> pods = RandomRuns.pods(random, true, seed % 2 == 0);
      Result scaled =
          run(
              scaled(
                  settings(Cluster.of(List.of()), seed % 4 < 2 ? "" : "queue=fifo", pods),
                  groups(random),
                  seed));

      assertThat(scaled.warnings())
          .as("seed %d", seed)
          .noneMatch(each -> each.contains("still waiting"));
    }
  }

  @Test
  void theScoreCacheFollowsNodesThatComeAndGo() {
    for (long seed = 0; seed < 40; seed++) {
      Settings settings = anything(seed).build();

      assertThat(Results.cells(SIMULATOR.run(settings, Results.ALL)))
          .as("seed %d", seed)
          .isEqualTo(
              Results.cells(
                  new Simulator(Registry.builtIn(), Engine.PLAIN).run(settings, Results.ALL)));
    }
  }

  /** With gangs, pools and stages, and by turns with preemption, failures and checkpoints. */
  private static Setup anything(long seed) {
    Setup setup = RandomRuns.anything(seed, seed % 5 == 0);
    setup.set(seed % 3 == 0 ? "preemption=priority; exit_time=" + seed % 2 * 20 : "");
    setup.set(
        seed % 4 == 0 ? "failures.every=exponential(600); failures.repair=uniform(0 100)" : "");
    setup.set(seed % 2 == 0 ? "checkpoint_interval=25" : "");
    if (seed % 7 == 0) {
      setup.policy(Registry.builtIn().policy("kube-default"));
    }
    return scaled(setup, groups(new Random(seed)), seed);
  }

  private static Setup scaled(Setup setup, List<Node> groups, long seed) {
    return setup
        .set(NodeGroups.CATALOG, Setup.input("groups", new NodeCatalog(groups, List.of())))
        .set("autoscale.boot_time=" + BOOT_MS + "ms; autoscale.idle_time=" + seed % 3 * 20)
        .set(
            "autoscale.delay_after_add=%s; autoscale.recheck_time=%s"
                .formatted(seed % 2 * 30, seed % 4 * 10))
        .set(Autoscaling.EXPANDER, Expander.values()[(int) (seed / 3 % 3)]);
  }

  private static List<Node> groups(Random random) {
    List<Node> groups = new ArrayList<>();
    for (Node node : RandomInputs.cluster(random, 3).nodes()) {
      Offer offer = new Offer(1 + random.nextInt(30), 1 + random.nextInt(6));
      groups.add(
          new Node(
              "group" + groups.size(),
              node.type(),
              Map.of(),
              new NodeTraits(List.of(), false, Map.of(), Map.of(), offer)));
    }
    return groups;
  }

  /** Keeps its own books, from the events alone. A bought node is switched three times in turn. */
  private static final class Audit implements Listener {
    final List<Node> groups;
    final Map<Integer, Long> orderedMs = new HashMap<>();
    final Set<Integer> joined = new HashSet<>();
    final Set<Task> placed = new HashSet<>();
    LiveCluster cluster;
    long nowMs;
    long finished;
    long removed;
    long ownMs;
    double nodeMs;
    double priceMs;

    Audit(List<Node> groups) {
      this.groups = groups;
    }

    @Override
    public void trying(String phase, Pod pod, LiveCluster live) {
      cluster = live;
    }

    @Override
    public void switched(int node) {
      if (!isBought(node)) {
        return;
      }
      if (orderedMs.putIfAbsent(node, nowMs) == null) {
        for (Node group : groups) {
          assertThat(
                  orderedMs.keySet().stream()
                      .filter(each -> nameOf(each).startsWith(group.name()))
                      .count())
              .isLessThanOrEqualTo(group.traits().offer().max());
        }
      } else if (joined.add(node)) {
        assertThat(nowMs).isEqualTo(orderedMs.get(node) + BOOT_MS);
      } else {
        assertThat(placed).noneMatch(task -> task.placement().node() == node);
        joined.remove(node);
        orderedMs.remove(node);
        removed++;
      }
    }

    @Override
    public void bound(Task task) {
      int node = task.placement().node();
      assertThat(!isBought(node) || joined.contains(node)).isTrue();
      placed.add(task);
    }

    @Override
    public void stopped(Task task, Cause cause) {
      placed.remove(task);
      finished += cause == Cause.FINISHED ? 1 : 0;
    }

    @Override
    public void elapsing(long untilMs, boolean measured) {
      if (measured && untilMs > nowMs) {
        orderedMs.keySet().forEach(node -> outlasts(node, 0, untilMs - nowMs));
        ownMs += untilMs - nowMs;
      }
      nowMs = untilMs;
    }

    @Override
    public void outlasts(int node, long bootingMs, long idleMs) {
      nodeMs += bootingMs + idleMs;
      priceMs += cluster.nodes().get(node).traits().offer().pricePerHour() * (bootingMs + idleMs);
    }

    private boolean isBought(int node) {
      return cluster != null && nameOf(node).startsWith("group");
    }

    private String nameOf(int node) {
      return cluster.nodes().get(node).name();
    }
  }
}
