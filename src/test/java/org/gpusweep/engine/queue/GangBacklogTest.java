package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class GangBacklogTest {
  @Test
  void gangsThatAllDifferAreBoundAsAFullScanBindsThem() {
    for (long seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      List<Pod> pods = backlog(random);
      Setup setup =
          Runs.settings(RandomInputs.cluster(random, 3 + random.nextInt(8)), Runs.PLAIN, pods)
              .policy(Policy.of(RandomRuns.POLICIES.get((int) (seed % 3))))
              .seed(seed);

      assertThat(Runs.meanWait(FullScanQueue.assertSameBindings(setup))).isPositive();
    }
  }

  @Test
  void aGangOfLikePodsIsTriedOnlyWhenItFits() {
    List<Pod> pods = backlog(new Random(1));
    List<Pod> tried = new ArrayList<>();
    Listener counter =
        new Listener() {
          @Override
          public void trying(String phase, Pod pod, LiveCluster cluster) {
            tried.add(pod);
          }
        };
    List<Pod> inGangs = pods.stream().filter(pod -> !pod.spec().gang().name().isEmpty()).toList();

    new Simulator(Registry.builtIn())
        .run(Runs.settings(Runs.nodes(8, 8, 8), Runs.PLAIN, inGangs).build(), Set.of(), counter);

    assertThat(tried).containsExactlyInAnyOrderElementsOf(inGangs);
  }

  /** Jobs of one to six like pods, each with a shape of its own, which come almost at once. */
  private static List<Pod> backlog(Random random) {
    List<Pod> pods = new ArrayList<>();
    for (int job = 0; job < 120; job++) {
      int size = 1 + random.nextInt(6);
      PodShape shape = job == 0 ? PodShape.of(1000, 1L << 30, 1, 1000) : RandomInputs.shape(random);
      PodSpec spec =
          PodSpec.PLAIN
              .withPriority(random.nextInt(2))
              .withGang(size == 1 ? Gang.NONE : new Gang("g" + job, 0));
      for (int member = 0; member < size; member++) {
        long durationMs = 10_000L * (1 + random.nextInt(30));
        PodTimes times = new PodTimes(500L * job, PodTimes.UNKNOWN, PodTimes.UNKNOWN, durationMs);
        pods.add(new Pod("p" + (100 + job) + "-" + member, shape, spec, times, Pin.NONE));
      }
    }
    return pods;
  }
}
