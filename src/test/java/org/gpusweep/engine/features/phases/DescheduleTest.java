package org.gpusweep.engine.features.phases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.engine.features.phases.Runs.bound;
import static org.gpusweep.engine.features.phases.Runs.node;
import static org.gpusweep.engine.features.phases.Runs.pod;
import static org.gpusweep.engine.features.phases.Runs.podsIn;
import static org.gpusweep.engine.features.phases.Runs.run;
import static org.gpusweep.engine.features.phases.Runs.spec;
import static org.gpusweep.engine.features.phases.Runs.with;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.DisruptionBudget.Amount;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class DescheduleTest {
  private static final PodSpec WEB = spec(PodSpec.Role.ORDINARY, Map.of("app", "web"));
  private static final Selector OF_WEB = Selector.of(Map.of("app", "web"));

  /** The demand to come: a pod that needs little CPU, and one that needs more. */
  private static final Workload DEMAND =
      Workload.of(List.of(pod("light", 1000, 1000), pod("heavy", 4000, 1000)));

  @Test
  void cosSimEvictsThePodLeastLikeWhatIsFreeAndOnlyWhereCpuHasRunOut() {
    List<Node> nodes = List.of(node("starved", 8000, 4), node("roomy", 10_000, 4));
    List<Pod> pods = new ArrayList<>();
    for (Node node : nodes) {
      pods.add(bound(pod(node.name() + "-gpu", 2000, 1000), node.name()));
      pods.add(bound(pod(node.name() + "-cpu", 1000, 0), node.name()));
      pods.add(bound(pod(node.name() + "-mixed", 5000, 1000), node.name()));
    }
    assertThat(victims(nodes, pods, List.of(), Descheduler.COS_SIM)).containsExactly("starved-cpu");
  }

  @Test
  void fragMultiPodScoresANodeAsItNowIsAndSoTakesASecondVictim() {
    assertThat(victims(Descheduler.FRAG_ONE_POD, WEB)).containsExactly("hog-0");
    assertThat(victims(Descheduler.FRAG_MULTI_POD, WEB)).containsExactly("hog-0", "hog-1");
  }

  @Test
  void daemonAndStaticPodsAreNeverVictims() {
    assertThat(victims(Descheduler.FRAG_MULTI_POD, spec(PodSpec.Role.DAEMON, Map.of()))).isEmpty();
    assertThat(victims(Descheduler.COS_SIM, spec(PodSpec.Role.STATIC, Map.of()))).isEmpty();
  }

  @Test
  void aBudgetLimitsVictimsByItsAmountItsStatusAndItsNamespace() {
    Descheduler multi = Descheduler.FRAG_MULTI_POD;
    Amount one = new Amount(1, false);
    assertThat(victims(multi, WEB, budget("ml", null, one, null))).hasSize(1);
    assertThat(victims(multi, WEB, budget("ml", new Amount(67, true), null, null))).isEmpty();
    assertThat(victims(multi, WEB, budget("ml", new Amount(66, true), null, null))).hasSize(1);
    assertThat(victims(multi, WEB, budget("ml", one, null, 0))).isEmpty();
    assertThat(victims(multi, WEB, budget("other", null, one, null))).hasSize(2);
  }

  @Test
  void aPodUnderTwoBudgetsStaysAsInKubernetes() {
    Amount all = new Amount(100, true);
    DisruptionBudget second =
        new DisruptionBudget("ml", "all", Selector.EVERYTHING, null, all, null);
    assertThat(victims(Descheduler.FRAG_ONE_POD, WEB, second)).hasSize(1);
    assertThat(victims(Descheduler.FRAG_ONE_POD, WEB, second, budget("ml", null, all, null)))
        .isEmpty();
  }

  @Test
  void anEvictedResidentMayGoAnywhereUnlessItsSelectorNamesItsNode() {
    List<Node> nodes = List.of(node("a", 6000, 4), node("cpu", 6000, 0));
    NodeRules onA =
        new NodeRules(Selector.of(Map.of(NodeTraits.HOSTNAME, "a")), List.of(), List.of());
    PodSpec selects = WEB.withRules(PodRules.builder().nodes(onA).build());
    for (PodSpec spec : List.of(WEB, selects)) {
      Result result = evict(nodes, hogs(spec), List.of(), Descheduler.FRAG_ONE_POD);
      assertThat(result.rows(PhaseTables.MOVES))
          .extracting(Move::outcome)
          .containsExactly(spec.equals(WEB) ? "moved" : "same node");
    }
  }

  @Test
  void everyPodIsAfterwardsWhereItWasOrWhereItsMoveSays() {
    int lost = 0;
    int moved = 0;
    for (int seed = 0; seed < 90; seed++) {
      Random random = new Random(seed);
      double ratio = random.nextDouble() / 3;
      Settings settings =
          crowded(random, seed, ClusterObjects.NONE)
              .deschedule(Descheduler.values()[seed % 3], ratio)
              .build();
      Map<String, Map<String, String>> places = new HashMap<>();
      Result result = Runs.SIMULATOR.run(settings, Set.of(), placesByPhase(places));

      Map<String, String> expected = new HashMap<>(places.get("schedule"));
      assertThat((double) result.rows(PhaseTables.MOVES).size())
          .isLessThanOrEqualTo(Math.ceil(ratio * expected.size()));
      for (Move move : result.rows(PhaseTables.MOVES)) {
        assertThat(expected.remove(move.pod().name()))
            .isEqualTo(move.fromNode() + move.fromDevices());
        assertThat(move.reason().isEmpty()).isEqualTo(move.placedAgain());
        if (move.placedAgain()) {
          expected.put(move.pod().name(), move.toNode() + move.toDevices());
        }
        lost += move.placedAgain() ? 0 : 1;
        moved += move.outcome().equals("moved") ? 1 : 0;
      }
      assertThat(places.get("reschedule")).isEqualTo(expected);
      PhaseTotals last = result.rows(PhaseTables.PHASES).get(2);
      assertThat(last.podsRunning() + last.podsUnplaced()).isEqualTo(places.get("schedule").size());
    }
    assertThat(lost).isPositive();
    assertThat(moved).isGreaterThan(100);
  }

  @Test
  void noBudgetIsBrokenWithPendingPodsCountedAsUnavailable() {
    int exhausted = 0;
    for (int seed = 0; seed < 90; seed++) {
      Random random = new Random(seed);
      int keep = 10 + random.nextInt(30);
      int percent = random.nextInt(40);
      Requirement rest = new Requirement("app", Requirement.Operator.NOT_IN, List.of("0", "1"));
      List<DisruptionBudget> budgets =
          List.of(
              new DisruptionBudget(
                  "ml",
                  "min",
                  Selector.of(Map.of("app", "0")),
                  new Amount(keep, false),
                  null,
                  null),
              new DisruptionBudget(
                  "ml", "max", Selector.of(List.of(rest)), null, new Amount(percent, true), null));
      Result result =
          run(
              crowded(random, seed, objects(budgets))
                  .deschedule(Descheduler.values()[seed % 3], 1));

      long spare = count(result, "schedule", "0", true) - keep;
      long pending = count(result, "schedule", "2", false);
      long all = pending + count(result, "schedule", "2", true);
      long mayBeDown = (long) Math.ceil(percent * all / 100.0) - pending;
      assertThat(count(result, "eviction", "0", true)).isLessThanOrEqualTo(Math.max(0, spare));
      assertThat(count(result, "eviction", "2", true)).isLessThanOrEqualTo(Math.max(0, mayBeDown));
      exhausted += spare > 0 && count(result, "eviction", "0", true) == spare ? 1 : 0;
      exhausted += mayBeDown > 0 && count(result, "eviction", "2", true) == mayBeDown ? 1 : 0;
    }
    assertThat(exhausted).as("budgets that were used to the full").isGreaterThan(5);
  }

  private static long count(Result result, String phase, String app, boolean onNode) {
    List<Event> events = result.rows(Placements.TABLE);
    return events.stream()
        .filter(event -> event.phase().equals(phase) && event.node().isEmpty() != onNode)
        .filter(event -> event.pod().labels().get("app").equals(app))
        .count();
  }

  private static Setup crowded(Random random, int seed, ClusterObjects objects) {
    List<Pod> pods = new ArrayList<>();
    for (Pod pod : RandomInputs.workload(random, 90, 25).pods()) {
      pods.add(with(pod, spec(PodSpec.Role.ORDINARY, Map.of("app", "" + random.nextInt(3)))));
    }
    return Setup.of(RandomInputs.cluster(random, 25), new Workload(pods, objects, List.of()))
        .policy(Policy.of(seed % 2 == 0 ? "random" : "gpu-packing"))
        .inflation(0.9)
        .seed(seed);
  }

  private static Listener placesByPhase(Map<String, Map<String, String>> into) {
    return new Listener() {
      @Override
      public void finished(String phase, LiveCluster cluster) {
        Map<String, String> places = into.computeIfAbsent(phase, name -> new HashMap<>());
        cluster
            .placements()
            .forEach(
                p ->
                    places.put(
                        p.pod().name(), cluster.nodes().get(p.node()).name() + p.deviceList()));
      }
    };
  }

  private static DisruptionBudget budget(String namespace, Amount min, Amount max, Integer status) {
    return new DisruptionBudget(namespace, "web", OF_WEB, min, max, status);
  }

  private static ClusterObjects objects(List<DisruptionBudget> budgets) {
    return new ClusterObjects(Map.of(), Storage.NONE, List.of(), List.of(), budgets);
  }

  /** Three CPU pods that take all the CPU of node {@code a}. */
  private static List<Pod> hogs(PodSpec spec) {
    return List.of(2, 1, 0).stream()
        .map(i -> bound(with(pod("hog-" + i, 2000, 0), spec), "a"))
        .toList();
  }

  private static List<String> victims(
      Descheduler policy, PodSpec spec, DisruptionBudget... budgets) {
    return victims(List.of(node("a", 6000, 4)), hogs(spec), List.of(budgets), policy);
  }

  private static List<String> victims(
      List<Node> nodes, List<Pod> residents, List<DisruptionBudget> budgets, Descheduler policy) {
    return podsIn("eviction", evict(nodes, residents, budgets, policy));
  }

  private static Result evict(
      List<Node> nodes, List<Pod> residents, List<DisruptionBudget> budgets, Descheduler policy) {
    Cluster cluster = new Cluster(nodes, residents, objects(budgets), List.of());

    return run(Setup.of(cluster, Workload.of(List.of())).newWorkload(DEMAND).deschedule(policy, 1));
  }
}
