package org.gpusweep.engine.core;

import org.gpusweep.model.Pod;

/** Looks on as a run goes, and must not change the cluster. */
public interface Observer {
  Observer NONE = new Observer() {};

  /** Called just before the pod is scheduled. */
  default void arriving(String phase, Pod pod, LiveCluster cluster) {}

  /** Called when a phase is complete. */
  default void finished(String phase, LiveCluster cluster) {}
}
