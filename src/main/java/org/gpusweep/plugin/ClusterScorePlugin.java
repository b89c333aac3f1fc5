package org.gpusweep.plugin;

import org.gpusweep.model.Pod;

/**
 * A score that needs more than a shape and a state: chance, other nodes or names. It is not cached,
 * so it costs what it does at every arrival; return at once for a pod that it does not concern.
 */
@FunctionalInterface
public non-sealed interface ClusterScorePlugin extends Plugin, PlacementListener {

  /** Awards points to some of the nodes that the pod fits. The others get 0. */
  void score(Pod pod, Candidates candidates);
}
