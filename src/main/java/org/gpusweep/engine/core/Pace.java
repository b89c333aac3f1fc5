package org.gpusweep.engine.core;

/** How a pod's time on a node turns into work. */
public interface Pace {
  /** How long a pod that has a duration, and starts to run now, will take. */
  long spanMs(Task task);

  /** The work that a running pod keeps of its present span, if it is stopped now. */
  long keptMs(Task task, Cause cause);
}
