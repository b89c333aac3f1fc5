package org.gpusweep.engine.core;

import java.util.function.Supplier;
import org.gpusweep.model.Pod;

/** Hears what happens in a run. It must not change the cluster while it is being told. */
public interface Listener {

  /** A pod was put on its node without being scheduled. */
  default void seated(Task task) {}

  /** The pod is about to be scheduled, or given up. */
  default void trying(String phase, Pod pod, LiveCluster cluster) {}

  /** The pod is put aside until the others of its batch have had their turn. */
  default void deferred(Task task) {}

  /** A quota has let the pod through to the scheduler. */
  default void admitted(Task task, Supplier<String> flavor) {}

  /** The pod has held GPUs beyond its queue's own quota, for so many milli times milliseconds. */
  default void borrowed(Task task, double milliMs) {}

  /** A stop has undone so much of the pod's work, in GPU milli times milliseconds. */
  default void lost(Task task, double milliMs) {}

  default void bound(Task task) {}

  /**
   * A pod of a timed replay is ready, and begins to work unless it is a spare. A spare is told
   * again when it does.
   */
  default void started(Task task) {}

  /** The pod has left its node. */
  default void stopped(Task task, Cause cause) {}

  /** The job's pods have all been stopped, and are about to queue again. */
  default void interrupted(Job job, Cause cause) {}

  /** A pod that has no node was deleted. */
  default void missed(Pod pod) {}

  /**
   * The pod is given up. It still has its last state. An empty reason means that it fits nowhere.
   */
  default void unplaced(Task task, String reason) {}

  /** The node was switched off or on, or was ordered. */
  default void switched(int node) {}

  /** A bought node outlasts the run: it still boots for so long, and is then idle for so long. */
  default void outlasts(int node, long bootingMs, long idleMs) {}

  /** Things stand as they are until that time, which for the last call is now. */
  default void elapsing(long untilMs, boolean measured) {}

  /** Whether pods that wait should go on waiting, although nothing that runs will ever end. */
  default boolean expectsRoom() {
    return false;
  }

  /** A phase is complete. */
  default void finished(String phase, LiveCluster cluster) {}
}
