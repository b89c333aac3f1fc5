package org.gpusweep.engine.rules.scores;

import org.gpusweep.plugin.ClusterScorePlugin;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;

/** Gives 100 to one fitting node, chosen with equal chance. */
final class RandomFit extends BuiltIn {
  RandomFit() {
    super("random", "Any node that fits.", "a baseline in " + FGD_PAPER);
  }

  @Override
  public String defaultDevice(Options options) {
    return "random";
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    return (ClusterScorePlugin)
        (pod, nodes) -> nodes.award(nodes.nth(nodes.random().nextInt(nodes.count())), 100);
  }
}
