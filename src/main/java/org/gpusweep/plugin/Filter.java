package org.gpusweep.plugin;

import org.gpusweep.model.Internal;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** A rule, beside resources, that keeps a pod off some nodes. A node is given by its rank. */
@Internal
public interface Filter extends PlacementListener {

  /** The name of the kube-scheduler plugin that it mirrors. */
  String name();

  /** Whether kube-scheduler runs it before the resource check, which decides a node's reason. */
  boolean beforeResources();

  Scope scope();

  /** What a filter's verdict on a node depends on, beside the pod. */
  enum Scope {
    /** The node alone. Give a {@link #cacheKey}. */
    FIXED,
    /** Also the pods on that node. A further pod there never turns a no into a yes. */
    NODE,
    /** Also the pods on other nodes. */
    CLUSTER
  }

  /**
   * Whether kube-scheduler tries to preempt on a node that this filter rules out.
   *
   * @param reason one of the filter's own, or empty to ask about any
   */
  default boolean yields(String reason) {
    return scope() != Scope.FIXED;
  }

  /** Whether pods that are only nominated to a node count when this pod is checked there. */
  default boolean countsNominees(Pod pod) {
    return true;
  }

  /** The rule as it stands for this pod now, or null when it passes every node. */
  @Nullable Check check(Pod pod);

  /**
   * Lets the engine cache the check. Returns the part of the pod that the check depends on, as a
   * value with {@code equals}; or null if it also depends on where other pods are.
   */
  default @Nullable Object cacheKey(Pod pod) {
    return null;
  }

  /**
   * Forgets a placed pod until the result is run, which leaves all as it was. Whatever else changes
   * meanwhile must be undone first.
   */
  default Runnable lift(Pod pod, int node) {
    removed(pod, node);
    return () -> placed(pod, node);
  }

  /** One filter's verdicts for one pod. It is valid until the next placement or removal. */
  @FunctionalInterface
  interface Check {

    /** The scheduler's words for why the node is ruled out, or null if it passes. */
    @Nullable String reject(int node);

    /** Set when the pod is refused as a whole, as for a missing claim; every node is rejected. */
    default @Nullable String podReason() {
      return null;
    }

    /**
     * Lets the engine keep each node's verdict until a pod comes to that node or leaves it. Checks
     * with equal keys must agree on a node until then, and a further pod never turns a no into a
     * yes.
     */
    default @Nullable Object localKey() {
      return null;
    }

    /** Takes the nodes that it rejects out of the set. */
    default void narrow(NodeSet nodes) {
      for (int node = nodes.next(0); node >= 0; node = nodes.next(node + 1)) {
        if (reject(node) != null) {
          nodes.set(node, false);
        }
      }
    }
  }
}
