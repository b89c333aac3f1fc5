package org.gpusweep.engine.features.phases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.gpusweep.engine.features.phases.Runs.node;
import static org.gpusweep.engine.features.phases.Runs.pod;
import static org.gpusweep.engine.features.phases.Runs.podsIn;
import static org.gpusweep.engine.features.phases.Runs.run;
import static org.gpusweep.engine.features.phases.Runs.with;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.assertj.core.util.DoubleComparator;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.idle.NodeMap;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.fragmentation.TypicalPod;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.fragmentation.TypicalPods;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DaemonTemplate;
import org.gpusweep.model.InputException;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;
import org.gpusweep.model.Toleration;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class PhasesTest {
  private static final Cluster CLUSTER =
      Cluster.of(List.of(node("a", 16_000, 4), node("b", 16_000, 4)));
  private static final Workload ONE_POD = Workload.of(List.of(pod("p", 1000, 1000)));

  @Test
  void aCloneProbeLeavesEveryNodeAndEveryLaterDecisionAsWithoutIt() {
    List<String> policies = List.of("fgd", "best-fit", "gpu-clustering", "dot-product", "simon");
    long clonesPlaced = 0;
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      Setup settings =
          Setup.of(RandomInputs.cluster(random, 25), RandomInputs.workload(random, 50, 12))
              .policy(Policy.of(policies.get(seed % policies.size())))
              .replay(seed % 2 == 0 ? ReplayMode.FILL : ReplayMode.EVENTS)
              .seed(seed);
      Result probed = run(settings.set("clone_ratio=3"));
      assertThat(probed.rows(NodeMap.TABLE))
          .isEqualTo(run(settings.set("clone_ratio=1")).rows(NodeMap.TABLE));
      clonesPlaced += probed.rows(PhaseTables.PHASES).get(1).podsPlaced();

      Result without = run(settings.app("later", RandomInputs.workload(random, 30, 6)));
      Result with = run(settings.set("clone_ratio=3"));
      assertThat(
              with.rows(Placements.TABLE).stream().filter(event -> !event.phase().equals("clones")))
          .usingRecursiveFieldByFieldElementComparatorIgnoringFields("seq")
          .containsExactlyElementsOf(without.rows(Placements.TABLE));
    }
    assertThat(clonesPlaced).isGreaterThan(1000);
  }

  @Test
  void aPhasesClassesAreTheSumsOfItsNodesClasses() {
    double refused = 0;
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      Workload workload = RandomInputs.workload(random, 80, 40);
      Result result = run(Setup.of(RandomInputs.cluster(random, 25), workload));
      List<TypicalPod> typical =
          TypicalPods.of(TypicalPods.mixOf(workload.pods()), TypicalPodSettings.DEFAULT);
      FragmentationClasses sum =
          result.rows(NodeMap.TABLE).stream()
              .map(node -> FragmentationClasses.of(typical, node.state()))
              .reduce(FragmentationClasses.ZERO, FragmentationClasses::plus);
      assertThat(result.rows(PhaseTables.PHASES).get(0).classes())
          .usingRecursiveComparison()
          .withComparatorForType(new DoubleComparator(1e-6), Double.class)
          .isEqualTo(sum);
      refused += sum.noAccess();
    }
    assertThat(refused).isPositive();
  }

  @Test
  void clonesStopAtTheRatioOrWhereRequestsWouldPassTheClustersCpuOrGpus() {
    assertThat(podsIn("clones", run(Setup.of(CLUSTER, ONE_POD).set("clone_ratio=2.5"))))
        .containsExactly("p-clone-0", "p-clone-1");
    assertThat(podsIn("clones", run(Setup.of(CLUSTER, ONE_POD).set("clone_ratio=100")))).hasSize(7);
    Workload hungry = Workload.of(List.of(pod("p", 10_000, 100)));
    assertThat(
            run(Setup.of(CLUSTER, hungry).set("clone_ratio=100")).rows(PhaseTables.PHASES).get(1))
        .extracting(PhaseTotals::podsPlaced, PhaseTotals::podsUnplaced, PhaseTotals::podsRunning)
        .containsExactly(1L, 1L, 2L);
  }

  @Test
  void aFirstPassThatAsksForMoreThanTheClusterLeavesNoCloneAndSaysSo() {
    Result result = run(Setup.of(CLUSTER, ONE_POD).inflation(1.3).set("clone_ratio=2"));
    assertThat(podsIn("clones", result)).isEmpty();
    assertThat(result.warnings()).singleElement().asString().contains("no clone was drawn");
  }

  @Test
  void aNewWorkloadGivesTheLaterClonesAndTypicalPodsButIsNotPlaced() {
    Workload next = Workload.of(List.of(Pod.of("wide", PodShape.of(1000, 0, 4, 1000))));

    Result result =
        run(
            Setup.of(CLUSTER, ONE_POD)
                .set("clone_ratio=2; final_waste=true")
                .newWorkload(next)
                .deschedule(Descheduler.COS_SIM, 0));

    assertThat(result.rows(Placements.TABLE).stream().map(event -> event.pod().name()))
        .containsExactly("p", "p-clone-0", "wide-clone-0");
    assertThat(result.rows(PhaseTables.PHASES))
        .extracting(
            PhaseTotals::phase,
            PhaseTotals::allocatedMilli,
            totals -> totals.classes().fragmentedMilli(),
            PhaseTotals::skylineMilli,
            PhaseTotals::finalWasteMilli)
        .containsExactly(
            tuple("schedule", 1000L, 0.0, 0L, 0.0),
            tuple("clones", 2000L, 0.0, 0L, 0.0),
            tuple("eviction", 1000L, 3000.0, 3000L, 3000.0),
            tuple("reschedule", 1000L, 3000.0, 3000L, 3000.0),
            tuple("clones_after", 5000L, 3000.0, 3000L, 3000.0));
  }

  @Test
  void anAppsPodsGoByTolerationsThenSelectorThenAsListedOrLargestFirst() {
    Selector onA = Selector.of(Map.of(NodeTraits.HOSTNAME, "a"));
    PodRules selects = PodRules.builder().nodes(new NodeRules(onA, List.of(), List.of())).build();
    List<Toleration> any = List.of(new Toleration("", null, null));
    Input<App> app =
        app(
            "web",
            Workload.of(
                List.of(
                    pod("z-small", 100, 0),
                    pod("y-cpu", 4000, 0),
                    Pod.of("x-memory", PodShape.of(100, 32L << 30, 0, 0)),
                    ruled("selects", selects),
                    ruled("tolerates", PodRules.builder().tolerations(any).build()),
                    ruled("both", selects.toBuilder().tolerations(any).build()))));

    assertThat(podsIn("apps", deploy(App.Order.GIVEN, app)))
        .containsExactly("both", "tolerates", "selects", "z-small", "y-cpu", "x-memory");
    assertThat(podsIn("apps", deploy(App.Order.GREEDY, app)))
        .containsExactly("both", "tolerates", "selects", "x-memory", "y-cpu", "z-small");
  }

  @Test
  void eachAppHasARowAndItsDaemonSetsStartOnlyWithIt() {
    PodSpec daemon = Runs.spec(PodSpec.Role.DAEMON, Map.of());
    DaemonTemplate agent =
        new DaemonTemplate("agent", PodShape.of(100, 0, 0, 0), daemon, false, "", Set.of());
    ClusterObjects objects =
        new ClusterObjects(Map.of(), Storage.NONE, List.of(), List.of(agent), List.of());
    Result result =
        deploy(
            App.Order.GIVEN,
            app("big", Workload.of(List.of(pod("fits", 100, 0), pod("huge", 99_000, 0)))),
            app("agents", new Workload(List.of(), objects, List.of())));

    assertThat(result.rows(PhaseTables.PHASES))
        .extracting(PhaseTotals::app, PhaseTotals::podsPlaced, PhaseTotals::podsUnplaced)
        .containsExactly(tuple("", 1L, 0L), tuple("big", 1L, 1L), tuple("agents", 2L, 0L));
  }

  @Test
  void settingsThatCannotRunAreRefusedByName() {
    assertThatThrownBy(() -> check(Setup.of(CLUSTER, ONE_POD).set("clone_ratio=2; replay=queued")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("need replay: fill or events");
    assertThatThrownBy(() -> check(Setup.of(CLUSTER, ONE_POD).set(PhaseKeys.CLONE_RATIO, 1e9)))
        .hasMessageContaining("the limit is 20,000,000");

    assertThatThrownBy(() -> check(Setup.of(CLUSTER, ONE_POD).newWorkload(Workload.of(List.of()))))
        .hasMessageStartingWith("new_workload: it has no pods");
  }

  private static Pod ruled(String name, PodRules rules) {
    return with(pod(name, 100, 0), PodSpec.PLAIN.withRules(rules));
  }

  private static void check(Setup settings) {
    Runs.SIMULATOR.check(settings.build());
  }

  private static Input<App> app(String name, Workload pods) {
    return Setup.input(name, new App(pods));
  }

  @SafeVarargs
  private static Result deploy(App.Order order, Input<App>... apps) {
    return run(
        Setup.of(CLUSTER, ONE_POD)
            .set(PhaseKeys.APPS, List.of(apps))
            .set(PhaseKeys.APPS_ORDER, order));
  }
}
