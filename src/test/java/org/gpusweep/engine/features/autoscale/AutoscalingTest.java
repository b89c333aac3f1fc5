package org.gpusweep.engine.features.autoscale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.gpusweep.engine.queue.Runs.inGang;
import static org.gpusweep.engine.queue.Runs.nodes;
import static org.gpusweep.engine.queue.Runs.pod;
import static org.gpusweep.engine.queue.Runs.queued;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.settings;
import static org.gpusweep.engine.queue.Runs.waits;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.cost.Bill;
import org.gpusweep.engine.features.cost.Money;
import org.gpusweep.engine.features.energy.Energy;
import org.gpusweep.engine.features.work.Checkpoints;
import org.gpusweep.engine.queue.Runs;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Disruption;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeCatalog;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Offer;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small cases, worked out by hand. Times are in seconds, and a node takes 120 to boot. */
class AutoscalingTest {
  private static final Cluster NONE = Cluster.of(List.of());
  private static final Node EIGHT = group("eight", 64, 8, 36, 100);

  @Test
  void aNodeIsPaidForFromItsRequestToItsRemoval() {
    // Asked for at 30, ready at 150, empty from 3750 and removed at 4350.
    Result result = scale("", List.of(EIGHT), pod("a", 8, 0, 3600));

    assertThat(waits(result)).containsExactly(150);
    assertThat(queued(result).makespanS()).isEqualTo(3750);
    assertThat(result.find(Bill.HOURS)).isEqualTo(4320 / 3600.0);
    assertThat(result.find(Bill.FIGURES)).isEqualTo(new Money(43.2, 36, 6, 1.2, 1.2));
    // Idle, 8 T4s and 2 sockets draw 110 W. With the pod they draw 560 + 120 + 15.
    assertThat(result.find(Energy.FIGURES))
        .isCloseTo((720 * 110 + 3600 * 695) / 3.6e6, within(1e-12));
    assertThat(result.warnings()).isEmpty();
  }

  @Test
  void aNodeCostsTheSameWhetherOrNotTheRunGoesOnAfterIt() {
    Pod first = pod("a", 1, 0, 995);
    double alone = scale("", List.of(EIGHT), first).find(Bill.HOURS);
    Result twice = scale("", List.of(EIGHT), first, pod("b", 1, 9000, 995));

    // Its pod cannot move at 150, 450, 750 or 1050, so it is found empty at 1350 and goes at 1950.
    assertThat(alone).isEqualTo(1920 / 3600.0);
    assertThat(twice.find(Bill.HOURS)).isEqualTo(2 * alone);
    assertThat(scale("autoscale.recheck_time=0", List.of(EIGHT), first).find(Bill.HOURS))
        .isEqualTo((1150 + 600 - 30) / 3600.0);
  }

  @Test
  void aCpuPodWaitsOnlyForTheNextScan() {
    assertThat(waits(scale("", List.of(group("cpu", 4, 0, 1, 9)), pod("a", 0, 0, 60))))
        .containsExactly(130);
  }

  @Test
  void aNodeOnItsWayCountsAsRoom() {
    Result result =
        scale("", List.of(EIGHT), pod("a", 4, 0, 900), pod("b", 4, 60, 900), pod("c", 1, 70, 900));

    assertThat(waits(result)).containsExactly(150, 90, 150);
    assertThat(result.find(Autoscaling.FIGURES).added()).isEqualTo(2);
  }

  @Test
  void aGroupAtItsMaximumLeavesPodsWaitingAndTooLargeAGangUnplaced() {
    Result result =
        scale(
            "",
            List.of(group("one", 64, 8, 1, 1)),
            pod("a", 8, 0, 100),
            pod("b", 8, 0, 100),
            inGang(pod("g0", 8, 0, 9), "g", 0),
            inGang(pod("g1", 8, 0, 9), "g", 0));

    assertThat(waits(result)).containsExactly(150, 250, -1, -1);
  }

  @ParameterizedTest
  @CsvSource({"0, 280", "10m, 600", "1h, 3600"})
  void noNodeGoesSoonAfterAScaleUp(String delay, long paidS) {
    // The node is empty at 250, and a minute of that is enough.
    Result result =
        scale(
            "autoscale.idle_time=1m; autoscale.delay_after_add=" + delay,
            List.of(EIGHT),
            pod("a", 8, 0, 100));

    assertThat(result.find(Bill.HOURS)).isEqualTo(paidS / 3600.0);
  }

  @Test
  void tenNodesGoInOneScan() {
    Pod[] pods = IntStream.range(0, 12).mapToObj(i -> pod("p" + i, 8, 0, 1000)).toArray(Pod[]::new);

    assertThat(scale("", List.of(EIGHT), pods).find(Bill.HOURS))
        .isEqualTo((12 * 1720 + 2 * 10) / 3600.0);
  }

  @ParameterizedTest
  @CsvSource({"least-waste, snug", "price, cheap", "most-pods, wide"})
  void theExpanderChoosesTheGroup(String expander, String group) {
    // Only wide also takes the third pod; snug has the least CPU to spare.
    List<Node> groups =
        List.of(
            group("snug", 2, 2, 9, 9), group("cheap", 32, 2, 1, 9), group("wide", 64, 4, 90, 9));
    Result result =
        scale(
            "autoscale.expander=" + expander,
            groups,
            pod("a", 1, 0, 900),
            pod("b", 1, 0, 900),
            pod("c", 4, 0, 900));

    assertThat(Runs.stages(result).get(0).node()).isEqualTo(group + "-auto-1");
    // One group grows in a scan, so the third pod's node may be asked for in the next.
    assertThat(waits(result)[2]).isEqualTo(group.equals("wide") ? 150 : 160);
  }

  @Test
  void byPriceASmallClusterPrefersSmallCpuNodesUnlessItBuysMany() {
    List<Node> groups = List.of(group("small", 1, 0, 0.05, 999), group("large", 4, 0, 0.15, 999));
    for (int count : List.of(4, 200)) {
      Pod[] pods =
          IntStream.range(0, count).mapToObj(i -> pod("p" + i, 0, 0, 60)).toArray(Pod[]::new);

      assertThat(Runs.stages(scale("autoscale.expander=price", groups, pods)).get(0).node())
          .startsWith(count == 4 ? "small" : "large");
    }
  }

  @Test
  void aPodIsEvictedOnceItHasFittedElsewhereForTheIdleTime() {
    // The own node is free from 1000. The bought one is looked at again at 1050, and goes at 1650.
    Result result = run(beside(pod("b", 2, 0, 5000), "checkpoint_interval=1000"));

    assertThat(result.find(Autoscaling.FIGURES)).isEqualTo(new Autoscaling.Activity(1, 2, 1));
    assertThat(queued(result).makespanS()).isEqualTo(1650 + 4000);
    assertThat(result.find(Checkpoints.FIGURES).lost()).isEqualTo(2 * 500 / 3600.0);
    assertThat(result.find(Bill.HOURS)).isEqualTo((5650 + 1620) / 3600.0);
    assertThat(result.warnings())
        .containsExactly("1 node(s) have no price, and are in no cost; the first is n0");
  }

  @ParameterizedTest
  @CsvSource({
    "4, '', ns, Job/j, true, '', 1",
    "5, '', ns, Job/j, true, '', 0",
    "5, autoscale.utilization_threshold=0.7, ns, Job/j, true, '', 1",
    "4, autoscale.drain=false, ns, Job/j, true, '', 0",
    "4, '', ns, '', false, '', 0",
    "4, '', ns, EphemeralRunner/r, true, '', 0",
    "4, '', kube-system, Deployment/d, true, '', 0",
    "4, '', guarded, Deployment/d, true, '', 0",
    "4, '', ns, Job/j, true, cluster-autoscaler.kubernetes.io/safe-to-evict, 0",
    "4, '', ns, Job/j, true, karpenter.sh/do-not-disrupt, 1"
  })
  void somePodsKeepTheirNode(
      int gpus,
      String more,
      String namespace,
      String controller,
      boolean remade,
      String keptBy,
      int drained) {
    PodSpec spec =
        new PodSpec(
                namespace,
                Map.of(),
                PodSpec.Role.ORDINARY,
                0,
                PodRules.NONE,
                Gang.NONE,
                PodSpec.PLAIN.startup(),
                controller)
            .withDisruption(new Disruption(true, remade, 0, keptBy));
    Result result = run(beside(Runs.with(pod("b", gpus, 0, 3000), plain -> spec), more));

    assertThat(result.find(Autoscaling.FIGURES).drained()).isEqualTo(drained);
    assertThat(String.join("", result.warnings()).contains("emptyDir")).isEqualTo(drained > 0);
  }

  @Test
  void aPodOfVeryLowPriorityGetsNoNode() {
    Result result =
        scale("", List.of(EIGHT), Runs.with(pod("a", 1, 0, 60), spec -> spec.withPriority(-11)));

    assertThat(waits(result)).containsExactly(-1);
    assertThat(result.find(Bill.HOURS)).isZero();
  }

  @Test
  void aNewNodeHasNoImageOfTheOneBeforeIt() {
    Result result =
        scale(
            "startup.pull_time=40",
            List.of(EIGHT),
            pod("a", 8, 0, 100),
            pod("b", 8, 400, 100),
            pod("c", 8, 9000, 100));

    assertThat(waits(result)).containsExactly(190, 0, 190);
  }

  @Test
  void aBurstOfRunnersWaitsForItsPodsAndThenForNodes() {
    // Pods appear at 20, 40, 60 and 80, two to a node. Nodes are asked for at 30 and at 70.
    Pod[] jobs = IntStream.range(0, 4).mapToObj(i -> pod("j" + i, 0, 0, 600)).toArray(Pod[]::new);

    assertThat(
            waits(
                scale(
                    "startup.create_time=20; pool.max_pods=9",
                    List.of(group("ci", 2, 0, 1, 9)),
                    jobs)))
        .containsExactly(150, 150, 190, 190);
  }

  @Test
  void anIdleRunnerGetsANodeAndKeepsIt() {
    Result result =
        scale(
            "pool.min_idle=1",
            List.of(group("ci", 1, 0, 1, 9)),
            pod("a", 0, 0, 60),
            pod("b", 0, 9000, 60));

    assertThat(waits(result)).containsExactly(130, 0);
  }

  @Test
  void unneededNodesAreTaintedSoThatKubeSchedulerLeavesThemEmpty() {
    // Of two nodes, one is empty from 250. Without the taint, the spreading score would use it at
    // 400.
    Result result =
        run(
            setup(
                    NONE,
                    "",
                    List.of(EIGHT),
                    pod("a", 5, 0, 2000),
                    pod("b", 8, 0, 100),
                    pod("c", 1, 400, 60))
                .policy(Registry.builtIn().policy("kube-default")));

    assertThat(Runs.stages(result).get(2).node()).isEqualTo(Runs.stages(result).get(0).node());
  }

  @Test
  void aWindowIsBilledForItsOwnLength() {
    Pod[] pods =
        IntStream.range(0, 41)
            .mapToObj(i -> pod("p" + (10 + i), 8, 1000L * i, 800))
            .toArray(Pod[]::new);
    Set<Double> hours = new HashSet<>();
    for (long seed = 0; seed < 4; seed++) {
      hours.add(run(setup(NONE, "window=10000", List.of(EIGHT), pods).seed(seed)).find(Bill.HOURS));
    }

    // In the first of them, the node is asked for at 30.
    assertThat(hours).containsExactlyInAnyOrder(9970 / 3600.0, 10_000 / 3600.0);
  }

  /** The cluster's one node is full until 1000, so the pod goes to a bought one. */
  private static Setup beside(Pod pod, String more) {
    DisruptionBudget budget =
        new DisruptionBudget(
            "guarded",
            "all",
            Selector.EVERYTHING,
            new DisruptionBudget.Amount(1, false),
            null,
            null);
    ClusterObjects objects =
        new ClusterObjects(Map.of(), Storage.NONE, List.of(), List.of(), List.of(budget));
    return setup(
        new Cluster(nodes(8).nodes(), List.of(), objects, List.of()),
        more,
        List.of(EIGHT),
        pod("a", 8, 0, 1000),
        pod);
  }

  static Node group(String name, int cores, int gpus, double price, int max) {
    return new Node(
        name,
        NodeType.of(1000L * cores, 1L << 40, gpus, gpus == 0 ? "" : "T4"),
        Map.of(),
        new NodeTraits(List.of(), false, Map.of(), Map.of(), new Offer(price, max)));
  }

  private static Result scale(String more, List<Node> groups, Pod... pods) {
    return run(setup(NONE, more, groups, pods));
  }

  private static Setup setup(Cluster cluster, String more, List<Node> groups, Pod... pods) {
    return settings(cluster, "autoscale.boot_time=120;" + more, List.of(pods))
        .set(NodeGroups.CATALOG, Setup.input("groups", new NodeCatalog(groups, List.of())));
  }
}
