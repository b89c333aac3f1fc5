package org.gpusweep.fragmentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.gpusweep.fragmentation.SkylineTest.node;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.gpusweep.testing.RandomInputs;
import org.junit.jupiter.api.Test;

class FinalWasteTest {
  private static final List<TypicalPod> HALVES =
      List.of(
          new TypicalPod(PodShape.of(1000, 0, 1, 400), 0.5),
          new TypicalPod(PodShape.of(1000, 0, 1, 600), 0.5));

  @Test
  void onOneFreeGpuItIsTheMeanOverTheOrdersOfArrival() {
    // 400 400 leaves 200; 600 600 leaves 400; the two mixed orders leave nothing.
    assertThat(new FinalWaste(HALVES).of(node(8000, 1000))).isEqualTo(150);
  }

  @Test
  void aNodeThatNoGpuPodFitsWastesAllThatIsIdle() {
    assertThat(new FinalWaste(HALVES).of(node(999, 1000, 700))).isEqualTo(1700);
    assertThat(new FinalWaste(HALVES).of(node(8000, 0, 0))).isZero();
  }

  @Test
  void itEqualsThePlainRecursionWhateverWasComputedBefore() {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      List<TypicalPod> typical =
          TypicalPods.of(
              TypicalPods.mixOf(RandomInputs.workload(random, 60, 8).pods()),
              TypicalPodSettings.DEFAULT);
      FinalWaste shared = new FinalWaste(typical);
      for (int i = 0; i < 10; i++) {
        int[] free =
            random.ints(1 + random.nextInt(4), 0, 15).map(n -> Math.min(10, n) * 100).toArray();
        long cpu = 4000L * random.nextInt(20);
        double value = shared.of(node(cpu, free));
        assertThat(value).isCloseTo(recursion(typical, cpu, free, 1), within(1e-6));
        assertThat(value).isEqualTo(new FinalWaste(typical).of(node(cpu, free)));
      }
      assertThat(shared.complete()).isTrue();
    }
  }

  @Test
  void aChainOfThousandsOfPodsIsFollowedToItsEnd() {
    FinalWaste waste = new FinalWaste(List.of(new TypicalPod(PodShape.of(1, 0, 1, 1), 1)));
    assertThat(waste.of(NodeState.empty(NodeType.of(60_000, 0, 64, "")))).isEqualTo(4000);
    assertThat(waste.complete()).isTrue();
  }

  @Test
  void aChainOfMillionsStopsAtTheLimitAndSaysSo() {
    FinalWaste waste = new FinalWaste(List.of(new TypicalPod(PodShape.of(0, 0, 1, 1), 1)));
    waste.of(NodeState.empty(NodeType.of(1000, 0, NodeType.MAX_GPUS, "")));
    assertThat(waste.complete()).isFalse();
  }

  /** The definition, on arrays. */
  private static double recursion(List<TypicalPod> typical, long cpu, int[] free, double chance) {
    int idle = Arrays.stream(free).sum();
    if (idle * chance < 1) {
      return 0;
    }
    List<int[]> next = new ArrayList<>();
    double usable = 0;
    for (TypicalPod each : typical) {
      PodShape pod = each.shape();
      int[] after = Arrays.stream(free).sorted().toArray();
      int missing = pod.gpuCount();
      for (int device = 0; device < after.length && missing > 0; device++) {
        if (after[device] >= pod.gpuMilli()) {
          after[device] -= pod.gpuMilli();
          missing--;
        }
      }
      boolean fits = missing == 0 && pod.cpuMilli() <= cpu && !pod.gpuSpec().contains("V100");
      next.add(fits ? after : null);
      usable += fits && pod.gpuCount() > 0 ? each.probability() : 0;
    }
    if (usable <= 0.001) {
      return idle;
    }
    double sum = 0;
    for (int i = 0; i < typical.size(); i++) {
      double p = typical.get(i).probability();
      long left = cpu - typical.get(i).shape().cpuMilli();
      sum += p * (next.get(i) == null ? idle : recursion(typical, left, next.get(i), chance * p));
    }
    return sum;
  }
}
