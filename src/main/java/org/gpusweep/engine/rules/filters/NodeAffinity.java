package org.gpusweep.engine.rules.filters;

import java.util.List;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Holds a pod to its node selector and its required node affinity. */
final class NodeAffinity extends NamedFilter {
  private final List<Node> nodes;

  NodeAffinity(List<Node> nodes) {
    super("NodeAffinity", Turn.EARLY, Scope.FIXED);
    this.nodes = nodes;
  }

  @Override
  public @Nullable Check check(Pod pod) {
    NodeRules rules = pod.spec().rules().nodes();
    if (!rules.restricts()) {
      return null;
    }
    return node ->
        rules.allows(nodes.get(node)) ? null : "node(s) didn't match Pod's node affinity/selector";
  }

  @Override
  public @Nullable Object cacheKey(Pod pod) {
    NodeRules rules = pod.spec().rules().nodes();
    return rules.restricts() ? rules : null;
  }
}
