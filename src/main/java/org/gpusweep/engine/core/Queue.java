package org.gpusweep.engine.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides which pod is tried when, and what becomes of one that does not fit. */
public interface Queue {
  /**
   * Why the pod could never be bound, or null. An empty reason leaves the words to the scheduler.
   */
  default @Nullable String refusal(Task task) {
    return null;
  }

  void add(Task task);

  /** Withdraws a pod that waits. */
  void remove(Task task);

  /** Notes that the node has more room than it had. */
  default void freed(int node) {}

  /** Binds what its rule allows, once everything that happens in a millisecond has happened. */
  void serve();

  /** Lets those go ahead that it can by now, between two events of a replay without a clock. */
  default void catchUp() {}

  /** The pods that still wait. */
  List<Task> waiting();

  /** Why a pod still waits, in the form of a {@link #refusal}. */
  default String whyWaiting(Task task) {
    return "";
  }

  /** Whether {@link #serve} would bind anything if it took a fresh look at every node. */
  default boolean couldBind() {
    return false;
  }
}
