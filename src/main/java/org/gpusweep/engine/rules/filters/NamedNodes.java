package org.gpusweep.engine.rules.filters;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Requirement;
import org.jspecify.annotations.Nullable;

/**
 * When every required node term names its nodes, kube-scheduler tries no other. That rules out no
 * more than {@link NodeAffinity} does, but it comes first and has words of its own.
 */
final class NamedNodes extends NamedFilter {
  private final List<Node> nodes;

  NamedNodes(List<Node> nodes) {
    super("NodeAffinity", Turn.EARLY, Scope.FIXED);
    this.nodes = nodes;
  }

  @Override
  public @Nullable Check check(Pod pod) {
    Set<String> names = namesIn(pod.spec().rules().nodes().required());
    if (names == null) {
      return null;
    }
    if (names.isEmpty()) {
      return refuse("pod affinity terms conflict");
    }
    return node ->
        names.contains(nodes.get(node).name())
            ? null
            : "node(s) didn't satisfy plugin(s) [NodeAffinity]";
  }

  @Override
  public @Nullable Object cacheKey(Pod pod) {
    return namesIn(pod.spec().rules().nodes().required());
  }

  /** Null if there is no term, or one that names no node. */
  private static @Nullable Set<String> namesIn(List<NodeTerm> terms) {
    Set<String> all = null;
    for (NodeTerm term : terms) {
      Set<String> names = null;
      for (Requirement field : term.fields().requirements()) {
        if (field.operator() == Requirement.Operator.IN) {
          names = names == null ? new HashSet<>(field.values()) : names;
          names.retainAll(field.values());
        }
      }
      if (names == null) {
        return null;
      }
      all = all == null ? new HashSet<>() : all;
      all.addAll(names);
    }
    return all;
  }
}
