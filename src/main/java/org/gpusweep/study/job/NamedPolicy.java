package org.gpusweep.study.job;

import java.io.Serializable;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.engine.rules.scores.PolicyCheck;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.input.text.Source;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.PluginFactory;
import org.gpusweep.study.simon.SchedulerConfig;
import org.jspecify.annotations.Nullable;

/**
 * A checked policy of a job.
 *
 * @param definition what it does, in canonical form; empty if its name alone says so
 * @param custom null unless it was given as a map
 * @param origin null unless it was read from a file
 */
record NamedPolicy(
    Policy policy, String definition, @Nullable Custom custom, @Nullable Origin origin)
    implements Serializable {
  static final NamedPolicy DEFAULT = new NamedPolicy(Policy.of("fgd"), "", null, null);

  /**
   * One variant of a custom policy.
   *
   * @param cells by column, the weights, options and device that are swept or are not defaults. So
   *     a policy has the same cells in every job that gives it the same name.
   * @param swept the columns that it asks for
   * @param written a job file's entry that gives this variant alone, with its name and columns
   */
  record Custom(Map<String, Object> cells, List<Grid.Column> swept, Map<String, Object> written)
      implements Serializable {}

  /** A scheduler's configuration file, and what it asks for that is not modelled. */
  record Origin(DistinctNames.File file, List<String> warnings) implements Serializable {}

  static NamedPolicy of(Policy policy, @Nullable Custom custom, Registry registry) {
    PolicyCheck.check(policy, registry);
    String definition = definition(policy, registry);
    boolean registered =
        registry.names().contains(policy.name())
            && definition.equals(definition(registry.policy(policy.name()), registry));
    return new NamedPolicy(policy, registered ? "" : definition, custom, null);
  }

  static NamedPolicy read(Source file, Registry registry) {
    SchedulerConfig config = SchedulerConfig.read(file, registry);
    Policy policy = config.policy();
    PolicyCheck.check(policy, registry);
    Origin origin =
        new Origin(new DistinctNames.File(file.location(), policy.name()), config.warnings());
    return new NamedPolicy(policy, definition(policy, registry), null, origin);
  }

  /** The same policies, with those from files renamed where their names clash. */
  static List<NamedPolicy> distinct(List<NamedPolicy> policies) {
    Set<String> taken = new HashSet<>();
    Set<DistinctNames.File> found = new LinkedHashSet<>();
    for (NamedPolicy named : policies) {
      if (named.origin == null) {
        taken.add(named.policy.name());
      } else {
        found.add(named.origin.file());
      }
    }
    List<DistinctNames.File> files = List.copyOf(found);
    List<String> names = DistinctNames.of(files, taken);
    return policies.stream()
        .map(
            each ->
                each.origin == null
                    ? each
                    : each.named(names.get(files.indexOf(each.origin.file()))))
        .toList();
  }

  NamedPolicy with(Map<String, Policy> profiles, Registry registry) {
    return of(
        new Policy(policy.name(), policy.scores(), policy.device(), profiles), custom, registry);
  }

  private NamedPolicy named(String name) {
    return new NamedPolicy(
        new Policy(name, policy.scores(), policy.device(), policy.profiles()),
        definition,
        custom,
        origin);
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
    Map<String, String> profiles = new TreeMap<>();
    policy.profiles().forEach((name, other) -> profiles.put(name, definition(other, registry)));
    return scores + PolicyCheck.deviceOf(policy, registry) + (profiles.isEmpty() ? "" : profiles);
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
    return custom == null ? List.of() : custom.swept();
  }

  @Nullable Object cell(String column) {
    return custom == null ? null : custom.cells().get(column);
  }
}
