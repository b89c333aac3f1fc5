package org.gpusweep.engine.features;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SampleTest {
  @Test
  void aSummaryIsThatOfAllItsPartsTimesInOrder() {
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      // Each percentile of this many falls on one value.
      long[] ms = new long[1 + 100 * random.nextInt(50)];
      List<Sample> parts = List.of(new Sample(), new Sample(), new Sample());
      for (int i = 0; i < ms.length; i++) {
        long drawn = random.nextLong(seed % 5 == 0 ? -9 : 0, 2L << random.nextInt(seed + 1));
        ms[i] = random.nextInt(4) == 0 ? 0 : drawn;
        parts.get(random.nextInt(parts.size())).add(ms[i]);
      }
      Arrays.sort(ms);
      double sum = 0;
      for (long value : ms) {
        sum += value;
      }
      int step = ms.length / 100;

      assertThat(Sample.summary(parts))
          .isEqualTo(
              new Sample.Summary(
                  sum / ms.length / 1000,
                  ms[50 * step] / 1000.0,
                  ms[95 * step] / 1000.0,
                  ms[99 * step] / 1000.0));
    }
  }

  @Test
  void emptySamplesHaveNoSummary() {
    assertThat(Sample.summary(List.of(new Sample()))).isNull();
  }
}
