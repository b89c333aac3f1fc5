package org.gpusweep.engine.scheduler;

import org.gpusweep.model.Pod;

/** Finds a pod's node. */
interface NodePicker {

  /** The fitting node with the highest weighted score and then the lowest rank, or -1. */
  int select(Pod pod);
}
