package org.gpusweep.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.junit.jupiter.api.Test;

class PluginCheckTest {
  private static final Option.Choice MODE = new Option.Choice("mode", List.of("calm", "wild"), "");

  @Test
  void everyBuiltInPluginKeepsTheContract() {
    Map<String, Integer> checked = new HashMap<>();
    for (PluginFactory factory : Registry.builtIn().plugins()) {
      checked.put(factory.name(), PluginCheck.verify(factory));
    }
    assertThat(checked.get("fgd")).isGreaterThan(5000);
    assertThat(checked.get("random")).isZero();
  }

  @Test
  void aScoreThatCountsItsCallsIsCaught() {
    assertCaught(
        options -> {
          int[] calls = {0};
          return (pod, node) -> calls[0]++ % 100;
        },
        "may depend on the arguments alone");
  }

  @Test
  void aScoreThatDrawsFromASeededStreamIsCaught() {
    assertCaught(
        options -> {
          Random random = new Random(7);
          return (pod, node) -> random.nextInt(100);
        },
        "and then");
  }

  @Test
  void aMemoWithTooSmallAKeyIsCaught() {
    assertCaught(
        options -> {
          Map<PodShape, Integer> memo = new HashMap<>();
          return (pod, node) -> memo.computeIfAbsent(pod, key -> node.idleMilli());
        },
        "and then");
  }

  @Test
  void aScoreFromObjectIdentityIsCaughtUnderTheOptionThatCausesIt() {
    assertCaught(
        options ->
            (pod, node) -> options.get(MODE).equals("wild") ? System.identityHashCode(node) : 0,
        "with {mode=wild}");
  }

  @Test
  void aDeviceWithoutRoomIsCaught() {
    assertCaught(
        options ->
            new ScorePlugin() {
              @Override
              public int score(PodShape pod, NodeState node) {
                return 0;
              }

              @Override
              public int device(PodShape pod, NodeState node) {
                return 0;
              }
            },
        "chose device 0, which has no room");
  }

  private static void assertCaught(Function<Options, ScorePlugin> plugin, String words) {
    PluginFactory factory =
        new PluginFactory() {
          @Override
          public String name() {
            return "faulty";
          }

          @Override
          public String description() {
            return "";
          }

          @Override
          public List<Option> options() {
            return List.of(MODE);
          }

          @Override
          public Plugin create(Options options, PluginContext context) {
            return plugin.apply(options);
          }
        };
    assertThatThrownBy(() -> PluginCheck.verify(factory))
        .isInstanceOf(PluginCheck.Violation.class)
        .hasMessageContaining(words);
  }
}
