package org.gpusweep.engine.rules.scores;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.gpusweep.fragmentation.ExactFragmentation;
import org.gpusweep.fragmentation.Fragmentation;
import org.gpusweep.fragmentation.TypicalPod;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.testing.RandomInputs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExactSumsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void whatIsRememberedEqualsWhatIsComputedToTheLastBit(int seed) {
    Random random = new Random(seed);
    List<TypicalPod> typical =
        Stream.generate(() -> new TypicalPod(RandomInputs.shape(random), 1.0 / 7))
            .limit(7)
            .toList();
    ExactSums sums = new ExactSums(new Fragmentation(typical));
    ExactFragmentation exact = new ExactFragmentation(typical);
    for (var node : RandomInputs.cluster(random, 300).nodes()) {
      NodeState state = NodeState.empty(node.type());
      for (int step = 0; step < 10; step++) {
        long cpu = state.freeCpuMilli();
        int gpus = random.nextInt(state.freeGpus() + 1);
        PodShape whole = PodShape.of(0, 0, gpus, gpus == 0 ? 0 : 1000);

        assertThat(sums.of(state, cpu)).isEqualTo(exact.of(state, cpu));
        NodeState next = state.with(whole, state.lowestFreeDevices(gpus));
        assertThat(sums.of(next, cpu)).isEqualTo(exact.of(next, cpu));
        state = RandomInputs.withAnotherPod(random, state);
      }
    }
  }
}
