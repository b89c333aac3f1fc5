package org.gpusweep.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.RandomInputs;
import org.junit.jupiter.api.Test;

class TrialTest {
  @Test
  void closingATrialRestoresTheClusterAndItsDecisions() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      List<Node> nodes = RandomInputs.cluster(random, 8).nodes();
      List<Pod> pods = RandomInputs.workload(random, 30, 10).pods();
      LiveCluster cluster =
          new LiveCluster(
              new SchedulerFactory(
                  Registry.builtIn(),
                  Engine.CACHED,
                  Policy.of("fgd"),
                  null,
                  TypicalPodSettings.DEFAULT,
                  nodes,
                  ClusterObjects.NONE,
                  pods,
                  random),
              pods);
      cluster.power(0, false);
      pods.subList(0, 12).forEach(cluster::place);
      List<Object> before = describe(cluster, pods);

      try (Trial trial = new Trial(cluster)) {
        trial.switchOn(0);
        for (Pod pod : pods.subList(12, 30)) {
          if (random.nextInt(3) == 0 && !cluster.placements().isEmpty()) {
            trial.lift(cluster.placements().get(random.nextInt(cluster.placements().size())));
          }
          trial.place(pod);
        }
        assertThat(describe(cluster, pods)).isNotEqualTo(before);
      }

      assertThat(describe(cluster, pods)).isEqualTo(before);
    }
  }

  private static List<Object> describe(LiveCluster cluster, List<Pod> pods) {
    List<Object> facts =
        new ArrayList<>(
            List.of(
                cluster.allocatedMilli(), cluster.fragmentedMilli(), cluster.cpuAllocatedMilli()));
    for (int node = 0; node < cluster.nodes().size(); node++) {
      facts.addAll(List.of(cluster.state(node), Set.copyOf(cluster.placementsOn(node))));
    }
    pods.forEach(pod -> facts.add(cluster.scheduler().select(pod)));
    return facts;
  }
}
