package org.gpusweep.engine.rules.scores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.bench.MinWasteStudy;
import org.gpusweep.fragmentation.TypicalPod;
import org.gpusweep.input.data.Recipe;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;
import org.gpusweep.testing.Duel;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class MinRegretTest {
  private static final NodeType SMALL = NodeType.of(96_000, 1L << 40, 2, "T4");
  private static final NodeType LARGE = NodeType.of(96_000, 1L << 40, 8, "A100");
  private static final NodeType RARE = NodeType.of(128_000, 1L << 40, 8, "A100");
  private static final PodShape ONE = PodShape.of(8000, 1, 1, 1000);
  private static final PodShape EIGHT = PodShape.of(64_000, 1, 8, 1000);
  private static final PodShape HUGE = PodShape.of(120_000, 1, 8, 1000);
  private static final Map<String, String> NO_PACKING = Map.of("packing", "0");

  @Test
  void largePodsWeighTheSquareOfTheirLoadOnTheNodesThatHoldThem() {
    // Of 80 GPUs asked for, EIGHT takes 16 and fits everywhere; HUGE takes 8 and fits a quarter.
    List<Node> nodes = nodes(LARGE, LARGE, LARGE, RARE);
    List<TypicalPod> pods = LargePods.of(Map.of(ONE, 56, EIGHT, 2, HUGE, 1), nodes);
    assertThat(pods).hasSize(2);
    for (TypicalPod pod : pods) {
      double load = pod.shape().cpuMilli() == HUGE.cpuMilli() ? 0.4 : 0.2;
      assertThat(pod.probability()).isCloseTo(load * load, within(1e-12));
    }
    assertThat(LargePods.of(Map.of(HUGE, 1), nodes))
        .extracting(TypicalPod::probability)
        .containsExactly(1.0);
    assertThat(LargePods.of(Map.of(HUGE, 1), nodes(LARGE))).isEmpty();
  }

  @Test
  void aSmallPodSparesTheOnlyNodeThatAHugeOneFits() {
    Map<PodShape, Integer> mix = Map.of(ONE, 24, HUGE, 1);
    ScorePlugin score = plugin(mix, NO_PACKING, LARGE, LARGE, LARGE, RARE);
    // The weight of large pods, times a load of 1, times the eight GPUs that HUGE loses.
    assertThat(lead(score, ONE, NodeState.empty(LARGE), NodeState.empty(RARE))).isEqualTo(2000);
    ScorePlugin without = plugin(mix, Map.of("packing", "0", "large_pods", "0"), LARGE, RARE);
    assertThat(lead(without, ONE, NodeState.empty(LARGE), NodeState.empty(RARE))).isZero();
  }

  @Test
  void whereNothingIsWastedTheFullerNodeWins() {
    NodeState empty = NodeState.empty(LARGE);
    NodeState used = empty.with(ONE, 0);
    assertThat(lead(plugin(Map.of(ONE, 1), Map.of(), LARGE), ONE, used, empty)).isGreaterThan(20);
    assertThat(lead(plugin(Map.of(ONE, 1), NO_PACKING, LARGE), ONE, used, empty)).isZero();
  }

  @Test
  void aHungryPodGoesWhereItStrandsNoGpu() {
    PodShape hungry = PodShape.of(80_000, 1, 1, 1000);
    Map<PodShape, Integer> mix = Map.of(ONE, 100, hungry, 1);
    NodeState small = NodeState.empty(SMALL);
    NodeState large = NodeState.empty(LARGE);
    assertThat(lead(plugin(mix, NO_PACKING, SMALL, LARGE), hungry, small, large)).isPositive();
    Map<String, String> off = Map.of("packing", "0", "stranding", "0");
    assertThat(lead(plugin(mix, off, SMALL, LARGE), hungry, small, large)).isZero();
  }

  @Test
  void aPodThatTakesAnyModelLeavesTheOneThatOthersNeed() {
    Map<PodShape, Integer> mix = Map.of(ONE, 8, ONE.toBuilder().gpuSpec("T4").build(), 2);
    NodeState t4 = NodeState.empty(SMALL);
    NodeState a100 = NodeState.empty(LARGE);
    assertThat(lead(plugin(mix, Map.of(), SMALL, LARGE), ONE, a100, t4)).isPositive();
    assertThat(lead(plugin(mix, Map.of("model_price", "0"), SMALL, LARGE), ONE, a100, t4))
        .isNegative();
  }

  @Test
  void onlyIfCpuRunsOutFirstIsTheLastGpuKeptBesideFreeCpu() {
    PodShape cpuOnly = PodShape.of(30_000, 1, 0, 0);
    NodeState lastGpu = NodeState.empty(SMALL).with(ONE, 0);
    NodeState manyGpus = NodeState.empty(LARGE).with(ONE, 0);
    ScorePlugin ample = plugin(Map.of(ONE, 10, cpuOnly, 1), Map.of(), SMALL, LARGE);
    ScorePlugin scarce = plugin(Map.of(ONE, 10, cpuOnly, 10), Map.of(), SMALL, LARGE);
    assertThat(lead(ample, ONE, lastGpu, manyGpus)).isPositive();
    assertThat(lead(scarce, ONE, lastGpu, manyGpus)).isNegative();
  }

  @Test
  void aClusterAndAMixWithoutCpuAreStillPacked() {
    NodeType bare = NodeType.of(0, 0, 8, "");
    PodShape pod = PodShape.of(0, 0, 1, 1000);
    NodeState empty = NodeState.empty(bare);
    assertThat(lead(plugin(Map.of(pod, 1), Map.of(), bare), pod, empty.with(pod, 0), empty))
        .isEqualTo(20);
  }

  @Test
  void itAllocatesMoreThanFgdAndBestFitEvenWhereMinWasteDoesNot() {
    for (String name : List.of("500 nodes", "30% CPU pods", "30% name a model")) {
      Recipe recipe = MinWasteStudy.synthetic().get(name);
      Duel duel = Duel.of(MinWasteStudy.generated(recipe).inflation(1.3));
      for (String baseline : List.of("fgd", "best-fit")) {
        Duel.Gain gain = duel.gain("min-regret", baseline, Duel.ALLOCATED);
        assertThat(gain.mean() - gain.margin()).as("%s, %s", name, baseline).isPositive();
      }
    }
  }

  @Test
  void itsPodsWaitLessThanThoseOfMinWaste() {
    Setup queued = MinWasteStudy.queued(MinWasteStudy.generated(Recipe.EXAMPLE), 0.9);
    Duel.Gain gain =
        Duel.of(queued.set("stream.pods=10000")).gain("min-regret", "min-waste", Duel.WAIT);
    assertThat(gain.mean() + gain.margin()).isNegative();
  }

  private static int lead(ScorePlugin score, PodShape pod, NodeState first, NodeState second) {
    return score.score(pod, first) - score.score(pod, second);
  }

  private static ScorePlugin plugin(
      Map<PodShape, Integer> mix, Map<String, String> options, NodeType... types) {
    PluginContext context = new PluginContext(nodes(types), mix, List.of(), ClusterObjects.NONE);
    return (ScorePlugin) new MinRegret().create(Options.of(options), context);
  }

  private static List<Node> nodes(NodeType... types) {
    List<Node> nodes = new ArrayList<>();
    for (NodeType type : types) {
      nodes.add(Node.of("n" + nodes.size(), type));
    }
    return nodes;
  }
}
