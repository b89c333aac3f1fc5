package org.gpusweep.engine.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.testing.RandomInputs;
import org.junit.jupiter.api.Test;

class InflationTest {
  private static final List<Pod> ONE_GPU = List.of(Pod.of("a", PodShape.of(1, 1, 1, 1000)));

  @Test
  void droppingEqualsRemovingFromAList() {
    for (int seed = 0; seed < 50; seed++) {
      List<Pod> pods = RandomInputs.workload(new Random(seed), 1 + 3 * seed, 10).pods();
      double target = Inflation.demandOf(pods) * 0.4;
      List<Pod> expected = new ArrayList<>(pods);
      GoRandom random = new GoRandom(seed);
      while (Inflation.demandOf(expected) > target) {
        expected.remove(random.below(expected.size()));
      }
      assertThat(Inflation.apply(new ArrayList<>(pods), pods, 0, target, new GoRandom(seed)))
          .isEqualTo(expected);
    }
  }

  @Test
  void residentDemandCountsTowardTheTargetAndCopiesAreNumbered() {
    assertThat(Inflation.apply(new ArrayList<>(ONE_GPU), ONE_GPU, 2000, 5500, new GoRandom(1)))
        .extracting(Pod::name)
        .containsExactly("a", "a-tuned-0", "a-tuned-1");
  }

  @Test
  void residentsAboveTheTargetLeaveNoArrivals() {
    assertThat(Inflation.apply(new ArrayList<>(ONE_GPU), ONE_GPU, 9000, 5000, new GoRandom(1)))
        .isEmpty();
  }

  @Test
  void aRatioThatCopiesCannotReachIsRefused() {
    List<Pod> cpuOnly = List.of(Pod.of("a", PodShape.of(1, 1, 0, 0)));
    assertThatThrownBy(() -> Inflation.check(1, 0, ONE_GPU)).hasMessageContaining("has no GPUs");
    assertThatThrownBy(() -> Inflation.check(1, 8000, cpuOnly)).hasMessageContaining("asks for");
    assertThatThrownBy(() -> Inflation.check(1e7, 8000, ONE_GPU)).hasMessageContaining("limit");
  }
}
