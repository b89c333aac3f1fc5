package org.gpusweep.engine.scheduler;

import java.util.List;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.Filter;
import org.jspecify.annotations.Nullable;

/** A user's {@link NodeFilter}, with the nodes' states that it is shown. */
record UsersFilter(Profile.Custom custom, List<Node> nodes, NodeStates states) implements Filter {
  @Override
  public String name() {
    return custom.name();
  }

  @Override
  public boolean beforeResources() {
    return false;
  }

  @Override
  public Scope scope() {
    return custom.isFixed() ? Scope.FIXED : Scope.NODE;
  }

  /** A cached verdict outlasts the state, so it is taken on the empty node. */
  @Override
  public Check check(Pod pod) {
    return node ->
        custom
            .filter()
            .reject(
                pod, nodes.get(node), custom.isFixed() ? states.whenEmpty(node) : states.get(node));
  }

  @Override
  public @Nullable Object cacheKey(Pod pod) {
    return custom.isFixed()
        ? List.of(pod.shape(), pod.namespace(), pod.labels(), pod.tenant())
        : null;
  }
}
