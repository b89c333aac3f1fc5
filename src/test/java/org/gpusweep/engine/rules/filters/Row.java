package org.gpusweep.engine.rules.filters;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.gpusweep.engine.scheduler.Explanation;
import org.gpusweep.engine.spec.Policy;
import org.junit.jupiter.api.DynamicTest;

/** One row of a filter's table. */
final class Row {

  private Row() {}

  /** The last pod fits exactly those nodes, and each other node gives a reason with this part. */
  static DynamicTest row(String sentence, Scene scene, String fitting, String reason) {
    return DynamicTest.dynamicTest(
        sentence,
        () -> {
          Explanation explanation = scene.explain(Policy.of("best-fit"));
          assertThat(
                  explanation.best().stream()
                      .map(best -> best.node().name())
                      .sorted()
                      .collect(Collectors.joining(" ")))
              .isEqualTo(fitting);
          for (Explanation.Removal removal : explanation.removals()) {
            assertThat(removal.reasons().keySet()).allMatch(given -> given.contains(reason));
          }
        });
  }

  static DynamicTest fitsAll(String sentence, Scene scene) {
    return row(sentence, scene, "a1 a2 b1 bare", "");
  }
}
