package org.gpusweep.engine.core;

/** Why a pod leaves its node. */
public enum Cause {
  /** Its time is up. */
  FINISHED(false),
  /** A descheduler chose it. */
  EVICTED(false),
  /** It was there only to probe for room. */
  WITHDRAWN(false),
  /** Its node went down, or that of another member of its gang. */
  FAILED(true),
  /** The queue gave its turn to another job. Without checkpoints it keeps all its work. */
  SUSPENDED(true),
  /** It was deleted to make room: see {@link Run#preempt}. */
  PREEMPTED(true);

  /** Whether the whole job stops, and queues again. */
  final boolean restarts;

  Cause(boolean restarts) {
    this.restarts = restarts;
  }
}
