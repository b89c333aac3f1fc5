package org.gpusweep.job;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.PluginFactory;
import org.gpusweep.policies.Policy;
import org.gpusweep.policies.PolicyCheck;
import org.gpusweep.policies.Registry;

/**
 * A checked policy of a job.
 *
 * @param definition what it does, in canonical form; empty if its name alone says so
 * @param cells its swept weights, options and device, by column
 */
record NamedPolicy(Policy policy, String definition, Map<String, Object> cells)
    implements Serializable {
  static final NamedPolicy DEFAULT = new NamedPolicy(Policy.of("fgd"), "", Map.of());

  static NamedPolicy of(Policy policy, Map<String, Object> cells, Registry registry) {
    PolicyCheck.check(policy, registry);
    String definition = definition(policy, registry);
    boolean registered =
        registry.names().contains(policy.name())
            && definition.equals(definition(registry.policy(policy.name()), registry));
    return new NamedPolicy(policy, registered ? "" : definition, cells);
  }

  private static String definition(Policy policy, Registry registry) {
    Map<String, String> scores = new TreeMap<>();
    for (Policy.Score score : policy.scores()) {
      PluginFactory factory = registry.plugin(score.plugin());
      Map<String, String> changed = new TreeMap<>();
      score
          .options()
          .forEach(
              (name, text) -> {
                Option option = PolicyCheck.option(factory, name);
                if (!canonical(option, text).equals(defaultOf(option))) {
                  changed.put(name, canonical(option, text));
                }
              });
      scores.put(score.plugin(), score.weight() + changed.toString());
    }
    return scores + PolicyCheck.deviceOf(policy, registry);
  }

  private static String canonical(Option option, String text) {
    return option instanceof Option.Numeric ? Scalars.plain(Double.parseDouble(text)) : text;
  }

  static String defaultOf(Option option) {
    return option instanceof Option.Numeric numeric
        ? Scalars.plain(numeric.defaultValue())
        : ((Option.Choice) option).words().get(0);
  }

  List<Grid.Column> columns() {
    return cells.entrySet().stream()
        .map(cell -> new Grid.Column(cell.getKey(), kindOf(cell.getValue()), true))
        .toList();
  }

  private static Grid.Kind kindOf(Object cell) {
    if (cell instanceof Long) {
      return Grid.Kind.WHOLE;
    }
    return cell instanceof Double ? Grid.Kind.NUMBER : Grid.Kind.TEXT;
  }
}
