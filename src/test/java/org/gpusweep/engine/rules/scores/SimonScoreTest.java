package org.gpusweep.engine.rules.scores;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;
import org.junit.jupiter.api.Test;

class SimonScoreTest {
  private static final long GIB = 1L << 30;
  private static final NodeState NODE =
      NodeState.empty(
          new NodeType(16_000, 64 * GIB, 4, "T4", "nvidia.com/gpu", 110, Map.of("rdma", 5L)));

  private final ScorePlugin plugin =
      (ScorePlugin)
          Registry.builtIn()
              .plugin("simon")
              .create(
                  Options.of(Map.of()),
                  new PluginContext(List.of(), Map.of(), List.of(), ClusterObjects.NONE));

  @Test
  void theLargestRequestOverWhatItLeavesIsRounded() {
    assertThat(plugin.score(PodShape.of(4000, GIB, 0, 0), NODE)).isEqualTo(33);
    assertThat(plugin.score(PodShape.of(4000, 40 * GIB, 0, 0), NODE)).isEqualTo(167);
    assertThat(plugin.score(PodShape.builder(1, 1).counters(Map.of("rdma", 4L)).build(), NODE))
        .isEqualTo(400);
    assertThat(plugin.rescaled()).isTrue();
  }

  @Test
  void aPodThatTakesAllOfAResourceOrAsksForNothingScores100() {
    assertThat(plugin.score(PodShape.of(16_000, GIB, 0, 0), NODE)).isEqualTo(100);
    assertThat(plugin.score(PodShape.of(0, 0, 0, 0), NODE)).isEqualTo(100);
  }

  @Test
  void gpusCountOnlyAsAContainersRequest() {
    PodShape annotated = PodShape.of(4000, GIB, 3, 1000);
    assertThat(plugin.score(annotated, NODE)).isEqualTo(33);
    assertThat(plugin.score(annotated.toBuilder().gpuResource("nvidia.com/gpu").build(), NODE))
        .isEqualTo(300);
  }

  @Test
  void aPodThatLeavesOneByteDoesNotOverflow() {
    assertThat(plugin.score(PodShape.of(0, 64 * GIB - 1, 0, 0), NODE)).isEqualTo(Integer.MAX_VALUE);
  }
}
