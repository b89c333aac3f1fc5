package org.gpusweep.engine.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.gpusweep.engine.features.phases.PhaseTables;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.SideStream;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class PlannerTest {
  private static final int MAX_ADDED = 24;
  private static final int SEEDS = 3;
  private static final int CASES = 300;

  private final Simulator simulator = new Simulator(Registry.builtIn());

  /** By plain simulation, with none of the planner's code. */
  private int seedsPlaced(List<Settings> seeds, int added) {
    int placed = 0;
    for (Settings seed : seeds) {

      boolean all =
          added + WhatIf.of(seed).keptOf(seed.cluster().nodes()).size() > 0
              && simulator
                  .run(seed.with(WhatIf.COUNT, added), Set.of())
                  .rows(PhaseTables.PHASES)
                  .stream()
                  .allMatch(
                      phase -> phase.phase().startsWith("clones") || phase.podsUnplaced() == 0);
      placed += all ? 1 : 0;
    }
    return placed;
  }

  @Test
  void thePlanEqualsABruteForceSearch() {
    int found = 0;
    int impossible = 0;
    int plateaus = 0;
    int worseWithMore = 0;
    for (int index = 0; index < CASES; index++) {
      Random random = SideStream.of(index, "plan");
      Setup settings = new PlanCases(random).settings();
      List<Settings> seeds =
          LongStream.range(0, SEEDS).mapToObj(s -> settings.seed(s).build()).toList();
      int needed = 1 + random.nextInt(SEEDS);
      int[] placed = IntStream.rangeClosed(0, MAX_ADDED).map(n -> seedsPlaced(seeds, n)).toArray();
      OptionalInt fewest =
          IntStream.rangeClosed(0, MAX_ADDED).filter(n -> placed[n] >= needed).findFirst();

      Plan plan =
          Planner.plan(
              simulator, seeds, (double) needed / SEEDS, OptionalInt.of(MAX_ADDED), n -> {});

      assertThat(plan.addedNodes()).as("case %d: %s", index, plan).isEqualTo(fewest);
      assertThat(plan.reason().isEmpty()).isEqualTo(fewest.isPresent());
      if (fewest.isPresent()) {
        int count = fewest.getAsInt();
        assertThat(plan.seedsPlaced()).as("case %d", index).isEqualTo(placed[count]);
        found += count > 0 ? 1 : 0;
        worseWithMore +=
            IntStream.range(count, MAX_ADDED).anyMatch(n -> placed[n + 1] < needed) ? 1 : 0;
      }
      impossible += plan.lowerBound().isEmpty() ? 1 : 0;
      plateaus += plan.reason().startsWith("this policy uses no more than") ? 1 : 0;
    }
    // The cases must reach every kind of answer, and some in which a bisection would go wrong.
    assertThat(List.of(found, impossible, plateaus, worseWithMore)).allMatch(cases -> cases >= 3);
  }

  private Plan plan(PodShape shape, int pods, NodeType template, List<Integer> tried) {
    Workload workload =
        Workload.of(IntStream.range(0, pods).mapToObj(i -> Pod.of("p" + i, shape)).toList());
    Settings settings =
        Setup.of(
                Cluster.of(List.of(Node.of("old", NodeType.of(64_000, 1L << 40, 4, "T4")))),
                workload)
            .policy(Policy.of("best-fit"))
            .whatIf(new WhatIf(Node.of("new", template), 0, List.of()))
            .build();
    return Planner.plan(simulator, List.of(settings), 0.95, OptionalInt.empty(), tried::add);
  }

  @Test
  void countsBelowTheBoundAreNotTried() {
    List<Integer> tried = new ArrayList<>();
    // No two of these share a device, although their sum would allow it.
    Plan plan =
        plan(PodShape.of(100, 0, 1, 510), 404, NodeType.of(64_000, 1L << 40, 8, "T4"), tried);
    assertThat(plan.addedNodes()).hasValue(50);
    assertThat(tried).containsExactly(50);
  }

  @Test
  void whenNoCountWouldDoNoneIsTriedAndTheCauseIsGiven() {
    List<Integer> tried = new ArrayList<>();
    NodeType template = NodeType.of(64_000, 1L << 40, 2, "A100");
    assertThat(plan(PodShape.of(100, 0, 8, 1000), 1, template, tried).reason())
        .isEqualTo(
            "pod p0 fits no existing node, nor a new one: it asks for 8 GPUs, and the node has 2");
    PodShape onT4 = PodShape.builder(100, 0).gpus(1, 1000).gpuSpec("T4").build();
    assertThat(plan(onT4, 5, template, tried).reason())
        .isEqualTo(
            "pods that cannot use a new node need 5 GPUs, and the nodes that they can use have 4"
                + " GPUs free. One is p0: it asks for GPU model T4, and the node has A100");
    assertThat(tried).isEmpty();
    assertThat(plan(onT4, 4, template, tried).addedNodes()).hasValue(0);
  }

  @Test
  void aShareOfSeedsIsRoundedUp() {
    assertThat(Planner.seedsNeeded(0.95, 20)).isEqualTo(19);
    assertThat(Planner.seedsNeeded(0.95, 10)).isEqualTo(10);
    assertThat(Planner.seedsNeeded(0.07, 100)).isEqualTo(7);
    assertThat(Planner.seedsNeeded(1e-12, 5)).isEqualTo(1);
  }
}
