package org.gpusweep.engine.rules.scores;

import java.util.List;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;

/**
 * Prefers the domains with the fewest of the pod's kind, by its {@code ScheduleAnyway} constraints.
 * A pod with no constraint at all is spread over hosts and zones with its Services and controller.
 */
final class SoftSpread extends BuiltIn {
  private static final Option.Choice DEFAULTS =
      new Option.Choice(
          "defaults",
          List.of("system", "none"),
          "Whether pods without constraints are spread over hosts and zones.");

  SoftSpread() {
    super(
        "topology-spread",
        "The node whose host and zone hold the fewest of the pod's replicas.",
        KubePolicies.source("PodTopologySpread"));
  }

  @Override
  public List<Option> options() {
    return List.of(DEFAULTS);
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    return new SpreadScorer(context, options.get(DEFAULTS).equals("system"));
  }
}
