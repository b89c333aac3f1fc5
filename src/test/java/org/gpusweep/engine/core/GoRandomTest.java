package org.gpusweep.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GoRandomTest {
  @Test
  void seed42StartsAsInGo() {
    GoRandom random = new GoRandom(42);
    assertThat(new long[] {random.draw(), random.draw(), random.draw()})
        .containsExactly(3440579354231278675L, 608747136543856411L, 5571782338101878760L);
  }

  @Test
  void seedsAreTakenModuloTheMersennePrime() {
    assertThat(new GoRandom(-1).draw()).isEqualTo(new GoRandom(Integer.MAX_VALUE - 1).draw());
    assertThat(new GoRandom(0).draw()).isEqualTo(new GoRandom(89_482_311).draw());
  }

  @Test
  void largeBoundsRedrawExactlyWhenTheDrawWouldBeBiased() {
    int n = 1_500_000_000;
    GoRandom fast = new GoRandom(3);
    GoRandom raw = new GoRandom(3);
    for (int i = 0; i < 500; i++) {
      long value;
      do {
        value = raw.draw() >> 32;
      } while (value > Integer.MAX_VALUE - (1L << 31) % n);
      assertThat(fast.below(n)).isEqualTo(value % n);
      do {
        value = (raw.draw() >> 31) * n;
      } while (value % (1L << 32) < (1L << 32) % n);
      assertThat(fast.pick(n)).isEqualTo(value >> 32);
    }
  }
}
