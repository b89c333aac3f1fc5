package org.gpusweep.engine.rules.scores;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.gpusweep.plugin.Extension;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.PluginFactory;

/** Checks a policy against the plugins' declarations, and fills in its device rule. */
public final class PolicyCheck {
  /** The device rules that need no plugin. */
  public static final List<String> PLAIN_DEVICE_RULES = List.of("best", "worst", "random");

  private PolicyCheck() {}

  /** Throws an {@link InputException} that names the first fault, without a file or line. */
  public static void check(Policy policy, Registry registry) {
    if (policy.scores().stream().noneMatch(score -> score.weight() > 0)) {
      throw new InputException("policy '" + policy.name() + "' has no score with a weight above 0");
    }
    Set<String> seen = new HashSet<>();
    for (Policy.Score score : policy.scores()) {
      PluginFactory factory = registry.plugin(score.plugin());
      if (!seen.add(score.plugin())) {
        throw new InputException("score plugin '" + score.plugin() + "' is listed twice");
      }
      if (score.weight() < 0 || score.weight() > Policy.MAX_WEIGHT) {
        throw new InputException(
            "the weight of '" + score.plugin() + "' must be from 0 to " + Policy.MAX_WEIGHT);
      }
      for (Map.Entry<String, String> given : score.options().entrySet()) {
        checkValue(option(factory, given.getKey()), given.getValue());
      }
    }
    List<String> rules = new ArrayList<>(PLAIN_DEVICE_RULES);
    rules.addAll(List.of("fgd", "dot-product"));
    policy.scores().stream().map(Policy.Score::plugin).forEach(rules::add);
    String device = deviceOf(policy, registry);
    if (!rules.contains(device)) {
      throw new InputException(
          Suggestions.unknown("device rule", device, rules.stream().distinct().toList()));
    }
  }

  /** The policy's device rule, or else that of its heaviest plugin, the first on a tie. */
  public static String deviceOf(Policy policy, Registry registry) {
    if (!policy.device().isEmpty()) {
      return policy.device();
    }
    Policy.Score heaviest = policy.scores().get(0);
    for (Policy.Score score : policy.scores()) {
      heaviest = score.weight() > heaviest.weight() ? score : heaviest;
    }
    return registry.plugin(heaviest.plugin()).defaultDevice(Options.of(heaviest.options()));
  }

  /** The plugin's option of this name. */
  public static Option option(Extension factory, String name) {
    for (Option option : factory.options()) {
      if (option.name().equals(name)) {
        return option;
      }
    }
    List<String> names = factory.options().stream().map(Option::name).toList();
    throw new InputException(Suggestions.unknown(factory.name() + " option", name, names));
  }

  private static void checkValue(Option option, String text) {
    if (option instanceof Option.Choice choice && !choice.words().contains(text)) {
      throw new InputException(Suggestions.unknown(option.name(), text, choice.words()));
    }
    if (option instanceof Option.Numeric range && !isWithin(range, text)) {
      throw new InputException(
          "%s must be a number from %s to %s, not '%s'"
              .formatted(option.name(), range.min(), range.max(), text));
    }
  }

  private static boolean isWithin(Option.Numeric range, String text) {
    try {
      double value = Double.parseDouble(text);
      return value >= range.min() && value <= range.max();
    } catch (NumberFormatException e) {
      return false;
    }
  }
}
