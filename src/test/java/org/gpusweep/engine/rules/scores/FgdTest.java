package org.gpusweep.engine.rules.scores;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.fragmentation.TypicalPod;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.fragmentation.TypicalPods;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;
import org.gpusweep.testing.RandomInputs;
import org.junit.jupiter.api.Test;

class FgdTest {
  @Test
  void scoresAndDevicesEqualThePapersFormulaToTheLastBit() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      List<Node> nodes = RandomInputs.cluster(random, 12).nodes();
      var mix = TypicalPods.mixOf(RandomInputs.workload(random, 200, 2 + seed).pods());
      var typical = TypicalPods.of(mix, new TypicalPodSettings(95, 1, seed % 2 == 0, seed % 3));
      PluginContext context = new PluginContext(nodes, mix, typical, ClusterObjects.NONE);
      ScorePlugin fgd = (ScorePlugin) new Fgd().create(Options.of(Map.of()), context);
      for (Node node : nodes) {
        NodeState state = NodeState.empty(node.type());
        for (int step = 0; step < 12; step++) {
          for (PodShape pod : mix.keySet().stream().filter(state::fits).toList()) {
            assertAgrees(fgd, typical, pod, state);
          }
          state = RandomInputs.withAnotherPod(random, state);
        }
      }
    }
  }

  @Test
  void anEstimateIsEitherUnsureOrTheExactScore() {
    for (double gain = -40_000; gain < 40_000; gain += 0.73) {
      int estimate = Sigmoid.ofEstimate(gain);
      if (estimate != Sigmoid.of(gain)) {
        assertThat(Sigmoid.isSure(estimate)).as("at %s", gain).isFalse();
        assertThat(Sigmoid.atMost(estimate) - Sigmoid.of(gain)).as("at %s", gain).isBetween(0, 1);
      }
    }
    for (double gain : List.of(1e-12, -1e-12)) {
      assertThat(Sigmoid.isSure(Sigmoid.ofEstimate(gain))).isFalse();
      assertThat(Sigmoid.atMost(Sigmoid.ofEstimate(gain))).isEqualTo(50);
    }
    assertThat(Sigmoid.ofEstimate(-1)).isEqualTo(49);
  }

  private static void assertAgrees(
      ScorePlugin fgd, List<TypicalPod> typical, PodShape pod, NodeState node) {
    int bestScore = -1;
    int bestDevice = -1;
    for (int device = 0; pod.isShare() && device < node.gpuCount(); device++) {
      if (node.freeMilli(device) >= pod.gpuMilli()) {
        int score = formula(typical, node, node.with(pod, device));
        bestDevice = score > bestScore ? device : bestDevice;
        bestScore = Math.max(score, bestScore);
      }
    }
    if (pod.isShare()) {
      assertThat(fgd.device(pod, node)).isEqualTo(bestDevice);
    } else {
      bestScore = formula(typical, node, node.with(pod, node.lowestFreeDevices(pod.gpuCount())));
    }
    assertThat(fgd.score(pod, node)).isEqualTo(bestScore);
  }

  private static int formula(List<TypicalPod> typical, NodeState before, NodeState after) {
    double gain =
        FragmentationClasses.of(typical, before).fragmentedMilli()
            - FragmentationClasses.of(typical, after).fragmentedMilli();
    return (int) (1 / (1 + StrictMath.exp(-gain / 1000)) * 100);
  }
}
