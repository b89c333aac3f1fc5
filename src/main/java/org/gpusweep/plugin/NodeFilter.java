package org.gpusweep.plugin;

import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * Rules out nodes, after the resources and Kubernetes' own rules have had their say.
 *
 * <p>The contract: equal arguments give equal answers; a pod's name plays no part; and a node that
 * is ruled out stays so when further pods are put on it.
 */
@FunctionalInterface
public interface NodeFilter {
  /**
   * Why the pod may not go there, or null if it may.
   *
   * @param state what is free on the node, which may be too little for the pod
   * @return words that follow a count of nodes, such as {@code node(s) were reserved}
   */
  @Nullable String reject(Pod pod, Node node, NodeState state);
}
