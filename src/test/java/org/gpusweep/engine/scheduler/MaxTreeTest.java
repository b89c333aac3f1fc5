package org.gpusweep.engine.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaxTreeTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 16, 17, 256, 257, 4100})
  void theFirstMaximumEqualsAScanAfterEveryChange(int size) {
    Random random = new Random(size);
    MaxTree tree = new MaxTree(size);
    int[] values = new int[size];
    Arrays.fill(values, MaxTree.ABSENT);
    for (int step = 0; step < 3000; step++) {
      int index = step % 3 == 0 ? Math.max(0, tree.firstMax()) : random.nextInt(size);
      values[index] = random.nextInt(3) == 0 ? MaxTree.ABSENT : random.nextInt(9) - 4;
      tree.set(index, values[index]);
      int best = -1;
      for (int i = 0; i < size; i++) {
        best = values[i] > (best < 0 ? MaxTree.ABSENT : values[best]) ? i : best;
      }
      assertThat(tree.firstMax()).isEqualTo(best);
    }
  }
}
