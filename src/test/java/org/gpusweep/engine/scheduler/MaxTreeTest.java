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

  @ParameterizedTest
  @ValueSource(ints = {1, 17, 300, 4100})
  void theFirstMaximumWithBonusesEqualsAScan(int size) {
    Random random = new Random(size);
    MaxTree tree = new MaxTree(size);
    for (int step = 0; step < 300; step++) {
      for (int i = 0; i <= size / 50; i++) {
        tree.set(
            random.nextInt(size), random.nextInt(3) == 0 ? MaxTree.ABSENT : random.nextInt(40));
      }
      int[] bonus = random.ints(size, -9, 6).toArray();
      int favourite = random.nextInt(size);
      boolean favoured = random.nextBoolean() && tree.get(favourite) != MaxTree.ABSENT;
      bonus[favourite] = favoured ? random.nextInt(30) : bonus[favourite];
      int best = -1;
      for (int i = 0; i < size; i++) {
        boolean takesPart = bonus[i] >= 0 && tree.get(i) != MaxTree.ABSENT;
        if (takesPart && (best < 0 || tree.get(i) + bonus[i] > tree.get(best) + bonus[best])) {
          best = i;
        }
      }
      assertThat(tree.firstMax(i -> bonus[i], 5, favoured ? favourite : -1)).isEqualTo(best);
    }
  }
}
