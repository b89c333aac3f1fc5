package org.gpusweep.engine.rules.filters;

import java.util.List;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Taint;
import org.jspecify.annotations.Nullable;

/** Keeps pods off cordoned nodes, unless they tolerate the taint that stands for a cordon. */
final class Cordons extends NamedFilter {
  private final List<Node> nodes;

  Cordons(List<Node> nodes) {
    super("NodeUnschedulable", Turn.EARLY, Scope.FIXED);
    this.nodes = nodes;
  }

  @Override
  public @Nullable Check check(Pod pod) {
    if (tolerates(pod)) {
      return null;
    }
    return node -> nodes.get(node).traits().cordoned() ? "node(s) were unschedulable" : null;
  }

  @Override
  public Object cacheKey(Pod pod) {
    return tolerates(pod);
  }

  private static boolean tolerates(Pod pod) {
    return Taint.UNSCHEDULABLE.toleratedBy(pod.spec().rules().tolerations());
  }
}
