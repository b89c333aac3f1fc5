package org.gpusweep.fragmentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.gpusweep.testing.RandomInputs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FragmentationTest {
  @Test
  void eachTypicalPodAddsToTheClassOfWhatItLacks() {
    NodeState node =
        NodeState.empty(NodeType.of(10_000, 1, 2, "T4")).with(PodShape.of(2000, 0, 1, 800), 0);
    List<TypicalPod> typical =
        List.of(
            new TypicalPod(PodShape.of(9000, 0, 2, 1000), 1 / 64.0),
            new TypicalPod(PodShape.of(8000, 0, 2, 1000), 2 / 64.0),
            new TypicalPod(PodShape.of(8000, 0, 1, 500), 32 / 64.0),
            new TypicalPod(PodShape.of(9000, 0, 1, 100), 4 / 64.0),
            new TypicalPod(PodShape.of(8000, 0, 0, 0), 8 / 64.0),
            new TypicalPod(PodShape.of(9000, 0, 0, 0), 16 / 64.0),
            new TypicalPod(PodShape.builder(1, 0).gpus(1, 1).gpuSpec("A10").build(), 1 / 64.0));
    assertThat(FragmentationClasses.of(typical, node))
        .isEqualTo(new FragmentationClasses(18.75, 37.5 + 100, 500, 75, 150, 300, 18.75));
  }

  @Test
  void gpusOfOneModelThatAreCutDifferentlyAreMeasuredApart() {
    String small = "nvidia.com/mig-1g.10gb";
    NodeType whole = new NodeType(8000, 1, 1, "A100", "nvidia.com/gpu", 110, Map.of());
    GpuLayout seven =
        new GpuLayout(0, 0, List.of(new GpuLayout.Part(small, 7, 0, 1, 7, true)), List.of());
    NodeType cut = whole.offering(1, "A100", "nvidia.com/gpu", seven);
    PodShape pod = PodShape.builder(0, 0).gpus(1, 142).gpuResource(small).build();
    Fragmentation fragmentation = new Fragmentation(List.of(new TypicalPod(pod, 1)));

    assertThat(fragmentation.of(NodeState.empty(whole))).isEqualTo(1000);
    assertThat(fragmentation.of(NodeState.empty(cut))).isZero();
  }

  /** The largest mix makes neighbouring CPU levels share their rows. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 40, 4000})
  void theFastFormsEqualTheDefinition(int shapes) {
    Random random = new Random(shapes);
    List<TypicalPod> typical = new ArrayList<>();
    for (int i = 0; i < shapes; i++) {
      PodShape like = RandomInputs.shape(random);
      PodShape shape =
          PodShape.builder(random.nextInt(60_000), 0)
              .gpus(like.gpuCount(), like.isShare() ? 1 + random.nextInt(999) : 1000)
              .gpuSpec(like.gpuSpec())
              .build();
      typical.add(new TypicalPod(shape, 1.0 / shapes));
    }
    Fragmentation fast = new Fragmentation(typical);
    ExactFragmentation exact = new ExactFragmentation(typical);
    for (var node : RandomInputs.cluster(random, 40).nodes()) {
      NodeState state = NodeState.empty(node.type());
      for (int step = 0; step < 20; step++) {
        double defined = FragmentationClasses.of(typical, state).fragmentedMilli();
        assertThat(fast.of(state)).isCloseTo(defined, within(1e-7));
        assertThat(exact.of(state, state.freeCpuMilli())).isEqualTo(defined);
        state = RandomInputs.withAnotherPod(random, state);
      }
    }
  }

  @Test
  void typicalPodsAreTakenInStepsUntilTheyCoverTheThreshold() {
    Map<PodShape, Integer> mix = new LinkedHashMap<>();
    mix.put(PodShape.of(1000, 1, 1, 500), 3);
    mix.put(PodShape.of(1000, 2, 1, 500), 3);
    mix.put(PodShape.of(2000, 1, 0, 0), 2);
    mix.put(PodShape.of(3000, 1, 2, 1000), 1);
    mix.put(PodShape.of(4000, 1, 1, 100), 1);
    assertThat(cpusOf(mix, new TypicalPodSettings(60, 1, true, 0))).containsExactly(1000L);
    assertThat(cpusOf(mix, new TypicalPodSettings(60, 3, true, 0)))
        .containsExactly(1000L, 2000L, 4000L);
    assertThat(cpusOf(mix, new TypicalPodSettings(90, 1, false, 3))).containsExactly(3000L, 1000L);
    assertThat(TypicalPods.of(mix, new TypicalPodSettings(80, 1, true, 0)).get(0).probability())
        .isCloseTo(0.75, within(1e-15));
  }

  private static List<Long> cpusOf(Map<PodShape, Integer> mix, TypicalPodSettings settings) {
    return TypicalPods.of(mix, settings).stream().map(pod -> pod.shape().cpuMilli()).toList();
  }
}
