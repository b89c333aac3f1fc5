package org.gpusweep.fragmentation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.junit.jupiter.api.Test;

class SkylineTest {
  private static final Skyline SKYLINE =
      new Skyline(
          List.of(
              PodShape.of(8000, 0, 1, 200),
              PodShape.of(2000, 0, 2, 1000),
              PodShape.of(4000, 0, 1, 600),
              PodShape.of(3000, 0, 1, 1000)));

  @Test
  void aNodeThatAnyKeptPodFitsStrandsNothing() {
    assertThat(SKYLINE.of(node(8000, 200, 0))).isZero();
    assertThat(SKYLINE.of(node(4000, 0, 600))).isZero();
    assertThat(SKYLINE.of(node(2000, 1000, 1000))).isZero();
  }

  @Test
  void aNodeThatNoKeptPodFitsStrandsAllItsIdleMilli() {
    assertThat(SKYLINE.of(node(7999, 599, 300))).isEqualTo(899);
    assertThat(SKYLINE.of(node(1999, 1000, 1000))).isEqualTo(2000);
  }

  @Test
  void aPodWithMoreCpuAndTheSameMilliIsNotKeptThoughItWouldFit() {
    assertThat(SKYLINE.of(node(3000, 1000, 0))).isEqualTo(1000);
  }

  @Test
  void aCpuPodReachesEveryNodeThatHasItsCpu() {
    Skyline skyline = new Skyline(List.of(PodShape.of(1000, 0, 0, 0)));
    assertThat(skyline.of(node(1000, 10, 0))).isZero();
    assertThat(skyline.of(node(999, 10, 0))).isEqualTo(10);
  }

  static NodeState node(long cpuMilli, int... freeMilli) {
    NodeState node = NodeState.empty(NodeType.of(cpuMilli, 0, freeMilli.length, "T4"));
    for (int device = 0; device < freeMilli.length; device++) {
      if (freeMilli[device] < 1000) {
        node = node.with(PodShape.of(0, 0, 1, 1000 - freeMilli[device]), device);
      }
    }
    return node;
  }
}
