package org.gpusweep.plugin;

import org.gpusweep.model.Pod;

/** Hears of every pod that takes or leaves a node. A node is given by its rank. */
public interface PlacementListener {

  default void placed(Pod pod, int node) {}

  default void removed(Pod pod, int node) {}
}
