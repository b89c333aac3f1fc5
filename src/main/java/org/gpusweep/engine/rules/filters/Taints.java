package org.gpusweep.engine.rules.filters;

import java.util.List;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Toleration;

/**
 * Keeps pods off nodes whose {@code NoSchedule} or {@code NoExecute} taints they don't tolerate.
 */
final class Taints extends NamedFilter {
  private final List<Node> nodes;

  Taints(List<Node> nodes) {
    super("TaintToleration", Turn.EARLY, Scope.FIXED);
    this.nodes = nodes;
  }

  @Override
  public Check check(Pod pod) {
    List<Toleration> tolerations = pod.spec().rules().tolerations();
    return node ->
        nodes.get(node).traits().repelling(tolerations) == null
            ? null
            : "node(s) had untolerated taint(s)";
  }

  @Override
  public Object cacheKey(Pod pod) {
    return pod.spec().rules().tolerations();
  }
}
