package org.gpusweep.engine.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.gpusweep.engine.rules.filters.Filters;
import org.gpusweep.engine.rules.scores.PolicyCheck;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.DeviceRule;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.scheduler.Profile;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.engine.spec.Chosen;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.fragmentation.TypicalPods;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodePresence;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Watts;
import org.gpusweep.plugin.Filter;
import org.gpusweep.plugin.FilterFactory;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;
import org.jspecify.annotations.Nullable;

/**
 * Builds a run's scheduler from its policy, and again whenever the workload's mix changes.
 *
 * @param filter a user's, or null
 * @param nodes by rank
 * @param everyPod every pod that the run may see, or the one that it is a copy of
 * @param chance the stream for the policy's own random choices
 */
public record SchedulerFactory(
    Registry registry,
    Engine engine,
    Policy policy,
    @Nullable Chosen filter,
    TypicalPodSettings typicalPods,
    List<Node> nodes,
    ClusterObjects objects,
    List<Pod> everyPod,
    RandomGenerator chance,
    Watts watts,
    NodePresence presence) {

  /** For a cluster that no autoscaler changes, with the built-in watts. */
  public SchedulerFactory(
      Registry registry,
      Engine engine,
      Policy policy,
      @Nullable Chosen filter,
      TypicalPodSettings typicalPods,
      List<Node> nodes,
      ClusterObjects objects,
      List<Pod> everyPod,
      RandomGenerator chance) {
    this(
        registry,
        engine,
        policy,
        filter,
        typicalPods,
        nodes,
        objects,
        everyPod,
        chance,
        Watts.BUILT_IN,
        new NodePresence(nodes.size(), nodes.size()));
  }

  /** What plugins are told when these pods stand for the demand to come. */
  public PluginContext context(List<Pod> demand) {
    Map<PodShape, Integer> mix = TypicalPods.mixOf(demand);
    return new PluginContext(
        nodes, mix, TypicalPods.of(mix, typicalPods), objects, watts, presence);
  }

  /** A scheduler whose nodes are empty. */
  public Scheduler create(PluginContext context) {
    List<Profile.Custom> custom = new ArrayList<>();
    if (filter != null) {
      FilterFactory factory = registry.extension(FilterFactory.class, filter.name());
      custom.add(
          new Profile.Custom(
              filter.name(), factory.create(Options.of(filter.options())), factory.isFixed()));
    }
    Map<String, Profile> others = new TreeMap<>();
    policy
        .profiles()
        .forEach((name, other) -> others.put(name, profile(other, List.of(), List.of(), context)));
    return new Scheduler(
        nodes,
        profile(policy, Filters.neededBy(everyPod, context), custom, context),
        others,
        chance,
        engine);
  }

  private Profile profile(
      Policy policy, List<Filter> filters, List<Profile.Custom> custom, PluginContext context) {
    List<Profile.Weighted> scores = new ArrayList<>();
    for (Policy.Score score : policy.scores()) {
      if (score.weight() > 0) {
        scores.add(new Profile.Weighted(score.plugin(), build(score, context), score.weight()));
      }
    }
    return new Profile(filters, custom, scores, deviceRule(policy, scores, context));
  }

  private Plugin build(Policy.Score score, PluginContext context) {
    return registry.plugin(score.plugin()).create(Options.of(score.options()), context);
  }

  private DeviceRule deviceRule(
      Policy policy, List<Profile.Weighted> scores, PluginContext context) {
    String rule = PolicyCheck.deviceOf(policy, registry);
    return switch (rule) {
      case "best" -> DeviceRule.best();
      case "worst" -> DeviceRule.worst();
      case "random" -> DeviceRule.random(chance);
      default -> deviceRuleOf(rule, pluginNamed(rule, policy, scores, context));
    };
  }

  private static DeviceRule deviceRuleOf(String name, Plugin plugin) {
    if (plugin instanceof DeviceRule own) {
      return own;
    }
    if (plugin instanceof ScorePlugin scorer) {
      return scorer::device;
    }
    throw new InputException("device: the plugin '" + name + "' does not choose devices");
  }

  /** A plugin may choose devices without scoring nodes; it is then built for that alone. */
  private Plugin pluginNamed(
      String name, Policy policy, List<Profile.Weighted> scores, PluginContext context) {
    for (Profile.Weighted score : scores) {
      if (score.name().equals(name)) {
        return score.plugin();
      }
    }
    for (Policy.Score score : policy.scores()) {
      if (score.plugin().equals(name)) {
        return build(score, context);
      }
    }
    return build(new Policy.Score(name, 0, Map.of()), context);
  }
}
