package org.gpusweep.engine.rules.scores;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.gpusweep.bench.MinWasteStudy;
import org.gpusweep.testing.Duel;
import org.gpusweep.testing.OpenbTrace;
import org.gpusweep.testing.Setup;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;

/** Holds min-regret to what the manual claims of filled clusters, on seeds it was not tuned on. */
class MinRegretIT {
  private final OpenbTrace openb = new OpenbTrace(SharedData.path("openb"));

  @Test
  void beatsFgdOnEveryOpenbTrace() {
    double sum = 0;
    for (Map.Entry<String, Setup> row : MinWasteStudy.traces(openb).entrySet()) {
      Duel.Gain gain = Duel.of(row.getValue()).gain("min-regret", "fgd", Duel.ALLOCATED);
      assertThat(gain.mean() - gain.margin()).as(row.getKey()).isPositive();
      sum += gain.mean();
    }
    assertThat(sum / OpenbTrace.VARIANTS.size()).isGreaterThanOrEqualTo(0.7);
  }

  @Test
  void isNotClearlyWorseThanFgdOrBestFitInTheOtherFills() {
    Map<String, Setup> rows = MinWasteStudy.otherFills(openb);
    rows.putAll(MinWasteStudy.syntheticFills());
    rows.forEach(
        (name, settings) -> {
          Duel duel = Duel.of(settings);
          for (String baseline : List.of("fgd", "best-fit")) {
            Duel.Gain gain = duel.gain("min-regret", baseline, Duel.ALLOCATED);
            assertThat(gain.mean() + gain.margin()).as("%s, %s", name, baseline).isNotNegative();
          }
        });
  }
}
