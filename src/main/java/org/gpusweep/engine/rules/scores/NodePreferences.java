package org.gpusweep.engine.rules.scores;

import java.util.List;
import org.gpusweep.engine.rules.domains.Memo;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.plugin.ClusterScorePlugin;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;

/** Sums the weights of the preferred node terms that a node meets; the best node gets 100. */
final class NodePreferences extends BuiltIn {
  NodePreferences() {
    super(
        "node-affinity",
        "The node that best meets the pod's preferred node affinity.",
        KubePolicies.source("NodeAffinity"));
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    Memo<List<NodeRules.Preference>, NodeValues> sums =
        NodeValues.memo(context.nodes(), NodePreferences::met);
    return (ClusterScorePlugin)
        (pod, candidates) -> {
          List<NodeRules.Preference> wishes = pod.spec().rules().nodes().preferred();
          if (!wishes.isEmpty()) {
            sums.get(wishes).awardShareOfMost(false, candidates);
          }
        };
  }

  private static int met(List<NodeRules.Preference> wishes, Node node) {
    int sum = 0;
    for (NodeRules.Preference wish : wishes) {
      sum += wish.term().matches(node) ? wish.weight() : 0;
    }
    return sum;
  }
}
