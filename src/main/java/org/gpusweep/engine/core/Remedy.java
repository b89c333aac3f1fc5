package org.gpusweep.engine.core;

import java.util.List;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * Makes room for pods that fit nowhere, by taking it from pods of lower priority. The pods come as
 * a request: one by itself, or the waiting members of a gang in the order in which they are tried.
 */
public interface Remedy {
  /** False for a pod that never takes anyone's room. */
  boolean mayHelp(Pod pod);

  /** Notes a pod that is about to queue for the first time, with any node that it was promised. */
  void expect(Pod pod);

  /** Gives up what was promised to a pod that leaves the queue without a node. */
  void forget(Pod pod);

  /**
   * Promises nodes to a request that has just failed to fit.
   *
   * @return what stops the victims, or null if no room is to be made now
   */
  @Nullable Runnable plan(List<Pod> pods, int quorum);

  /** Whether {@link #plan} would find victims. It changes nothing. */
  boolean wouldHelp(List<Pod> pods, int quorum);

  /** Whether a node is promised to the pod. */
  boolean isNominated(Pod pod);

  /** Whether the pod's node is promised to it, and victims have yet to leave there. */
  boolean awaitsVictims(Pod pod);

  /** The distinct priorities of a node's pods, the lowest first. */
  int[] prioritiesOn(int node);

  /** The node without its pods of lower priority than this. */
  NodeState cleared(int node, int priority);

  /** What kube-scheduler adds to the reason of a pod that fits nowhere, after a space; or empty. */
  String whyNot(Pod pod);
}
