package org.gpusweep.engine.rules.scores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.junit.jupiter.api.Test;

class MinWasteTest {
  private static final NodeType T4 = NodeType.of(64_000, 1L << 40, 4, "T4");
  private static final NodeType A100 = NodeType.of(64_000, 1L << 40, 4, "A100");
  private static final List<Node> NODES = List.of(Node.of("a", T4), Node.of("b", A100));

  @Test
  void aGapThatNoShareFitsIsAllWasteAndOneThatCommonSharesFillIsLittle() {
    DeviceWaste waste = new DeviceWaste(Map.of(PodShape.of(1, 1, 1, 300), 100));
    assertThat(waste.of(299)).isEqualTo(299);
    assertThat(waste.of(300)).isCloseTo(300 * 5 / 105.0, within(1e-9));
    assertThat(waste.of(400)).isCloseTo((400 * 5 + 100 * 100) / 105.0, within(1e-9));
    assertThat(waste.of(1000)).isZero();
  }

  @Test
  void gpuIsStrandedByWhicheverOfCpuAndMemoryIsScarcer() {
    Stranding stranding = new Stranding(Map.of(PodShape.of(10_000, 1000, 1, 1000), 1));
    assertThat(stranding.of(2000, 30_000, 3000)).isZero();
    assertThat(stranding.of(2000, 9000, 3000)).isCloseTo(0.5 * 1000 + 0.1 * 1400, within(1e-9));
    assertThat(stranding.of(2000, 30_000, 900)).isCloseTo(0.5 * 1000 + 0.1 * 1400, within(1e-9));
  }

  @Test
  void aResourceThatNoGpuPodAsksForStrandsNothing() {
    assertThat(new Stranding(Map.of(PodShape.of(0, 0, 1, 1000), 1)).of(2000, 0, 0)).isZero();
  }

  @Test
  void onlyAModelThatConstrainedPodsCompeteForHasAPrice() {
    ModelPrices prices =
        new ModelPrices(Map.of(gpuPod("T4"), 1, gpuPod(""), 1), NODES, MinWaste::priceAt);
    assertThat(prices.of(T4)).isCloseTo(1, within(1e-9));
    assertThat(prices.of(A100)).isZero();
    assertThat(new ModelPrices(Map.of(gpuPod("T4|A100"), 1), NODES, MinWaste::priceAt).of(T4))
        .isZero();
    assertThat(new ModelPrices(Map.of(gpuPod("H100"), 1), NODES, MinWaste::priceAt).of(T4))
        .isZero();
  }

  private static PodShape gpuPod(String spec) {
    return PodShape.builder(1, 1).gpus(1, 1000).gpuSpec(spec).build();
  }
}
