package org.gpusweep.engine.core;

/** Why a pod leaves its node. */
public enum Cause {
  /** Its time is up. */
  FINISHED(false),
  /** A descheduler chose it. */
  EVICTED(false),
  /** It was there only to probe for room, or it belongs to a node that is removed. */
  WITHDRAWN(false),
  /** Its node went down, or that of another member of its gang. */
  FAILED(true),
  /** The queue gave its turn to another job. Without checkpoints it keeps all its work. */
  SUSPENDED(true),
  /** An autoscaler evicted it, to remove its node. */
  DRAINED(true),
  /** It was deleted to make room: see {@link Run#preempt}. */
  PREEMPTED(true);

  /** Whether the whole job stops, and queues again. */
  final boolean restarts;

  Cause(boolean restarts) {
    this.restarts = restarts;
  }

  /** Whether the pod is deleted, so that only a new one can take its place. */
  boolean deletes() {
    return this == PREEMPTED || this == DRAINED;
  }
}
