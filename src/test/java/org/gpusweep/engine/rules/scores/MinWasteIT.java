package org.gpusweep.engine.rules.scores;

import static org.assertj.core.api.Assertions.assertThat;

import org.gpusweep.bench.MinWasteStudy;
import org.gpusweep.input.data.Recipe;
import org.gpusweep.testing.Duel;
import org.gpusweep.testing.OpenbTrace;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;

/** Holds min-waste to what the manual claims, on seeds and inputs that it was not tuned on. */
class MinWasteIT {
  @Test
  void beatsFgdOnEveryOpenbTrace() {
    OpenbTrace openb = new OpenbTrace(SharedData.path("openb"));
    double sum = 0;
    for (String variant : OpenbTrace.VARIANTS) {
      Duel duel = Duel.of(openb.paper(variant));
      Duel.Gain gain = duel.gain("min-waste", "fgd", Duel.ALLOCATED);
      assertThat(gain.mean() - gain.margin()).as(variant).isPositive();
      sum += gain.mean();
      if (variant.equals("default")) {
        assertThat(duel.mean("min-waste", Duel.ALLOCATED)).isGreaterThanOrEqualTo(96.0);
      } else if (variant.equals("gpuspec33")) {
        assertThat(duel.mean("min-waste", Duel.ALLOCATED_AT_100)).isGreaterThanOrEqualTo(94.0);
      }
    }
    assertThat(sum / OpenbTrace.VARIANTS.size()).isGreaterThanOrEqualTo(0.7);
  }

  @Test
  void beatsFgdOnGeneratedInputs() {
    for (int seed = 101; seed <= 105; seed++) {
      Recipe recipe = Recipe.of(100 * (seed - 99), 3000, seed);
      Duel.Gain gain =
          Duel.of(MinWasteStudy.generated(recipe).inflation(1.3))
              .gain("min-waste", "fgd", Duel.ALLOCATED);
      assertThat(gain.mean() - gain.margin()).as("%s", recipe).isPositive();
    }
  }
}
