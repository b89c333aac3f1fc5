package org.gpusweep.engine.rules.scores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyCheckTest {
  private final Registry registry = Registry.builtIn();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          bestfit     | 1  | norm  | max  | ""   | did you mean 'best-fit'?
          dot-product | 1  | nrm   | max  | ""   | did you mean 'norm'?
          dot-product | 1  | norm  | pods | ""   | did you mean 'pod'?
          dot-product | 0  | norm  | max  | ""   | no score with a weight above 0
          dot-product | 1  | norm  | max  | bset | did you mean 'best'?
          fgd         | 1  | norm  | max  | ""   | unknown fgd option 'norm'; there are none
          """)
  void aFaultIsNamed(
      String plugin, int weight, String option, String value, String device, String message) {
    Policy policy =
        new Policy("p", List.of(new Policy.Score(plugin, weight, Map.of(option, value))), device);
    assertThatThrownBy(() -> PolicyCheck.check(policy, registry))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void theDeviceRuleIsThatOfTheHeaviestPluginAndTheFirstOnATie() {
    assertThat(deviceOfMix(1, 2)).isEqualTo("fgd");
    assertThat(deviceOfMix(2, 2)).isEqualTo("best");
  }

  @Test
  void aPluginMayNotTakeTheNameOfAnother() {
    assertThatThrownBy(() -> Registry.with(List.of(new Fgd())))
        .hasMessageContaining("already named 'fgd'");
  }

  private String deviceOfMix(int bestFit, int fgd) {
    List<Policy.Score> scores =
        List.of(
            new Policy.Score("best-fit", bestFit, Map.of()),
            new Policy.Score("fgd", fgd, Map.of()));
    return PolicyCheck.deviceOf(new Policy("mix", scores, ""), registry);
  }
}
