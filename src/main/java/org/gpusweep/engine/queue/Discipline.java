package org.gpusweep.engine.queue;

import java.util.List;
import java.util.function.Predicate;

/** The order in which waiting requests are tried, and who blocks whom. */
interface Discipline {
  void add(Request request);

  /** Withdraws a request. Not to be called while {@link #serve} runs. */
  void remove(Request request);

  /** Notes that the node has more room than it had. */
  void freed(int node);

  /**
   * Binds requests until the rule allows no more.
   *
   * @param binder binds a request, or returns false and changes nothing; it may add requests
   */
  void serve(Predicate<Request> binder);

  /** Everything that still waits, in no particular order. */
  List<Request> requests();

  /** The requests that nobody blocks. */
  default List<Request> candidates() {
    return requests();
  }
}
