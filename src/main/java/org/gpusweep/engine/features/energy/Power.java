package org.gpusweep.engine.features.energy;

import java.util.List;
import java.util.Objects;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.rules.scores.Pwr;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.gpusweep.model.Node;
import org.gpusweep.model.Watts;

/** The table of watts, and what is said of GPU models that it lacks. */
public final class Power implements Feature {
  public static final Key<Input<Watts>> TABLE =
      Key.optional(
          "power",
          Type.input(Watts.class),
          "A CSV of model,idle_watts,full_watts, whose rows go before the built-in ones.");

  public static Watts wattsOf(Settings settings) {
    return Objects.requireNonNullElse(settings.contents(TABLE), Watts.BUILT_IN);
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(TABLE);
  }

  @Override
  public void check(Settings settings, Population pods) {
    if (settings.find(TABLE) != null) {
      String lack = lack(settings, NodeGroups.everyKind(settings));
      if (!lack.isEmpty()) {
        throw new InputException(
            "power: " + lack + "; add a row for it, or one named gpu for any other model");
      }
    }
  }

  @Override
  public void install(Settings settings, Run run) {
    wattsOf(settings).warnings().forEach(run::warn);
    if (settings.policy().scores().stream()
        .anyMatch(score -> score.plugin().equals(Pwr.NAME) && score.weight() > 0)) {
      warnOfLack(settings, run, "pwr takes it for an " + Pwr.ASSUMED_MODEL);
    }
  }

  static void warnOfLack(Settings settings, Run run, String effect) {
    String lack = lack(settings, run.cluster().nodes());
    if (!lack.isEmpty()) {
      run.warn("power: " + lack + ", so " + effect + "; give a table with the setting power");
    }
  }

  private static String lack(Settings settings, List<Node> nodes) {
    return wattsOf(settings).unknownOf(nodes).stream()
        .findFirst()
        .map(
            model ->
                "no watts are known for "
                    + (model.isEmpty()
                        ? "a GPU without a model"
                        : "the GPU model " + Names.quote(model)))
        .orElse("");
  }
}
