package org.gpusweep.engine.queue;

import java.util.List;
import org.gpusweep.engine.core.Placement;
import org.jspecify.annotations.Nullable;

/** The order in which waiting requests are tried, and who blocks whom. */
interface Discipline {
  /** Gives requests their nodes. The members of a gang that get none are added as new requests. */
  interface Binder {
    /** Binds it where the policy chooses, or returns false and changes nothing. */
    boolean bind(Request request);

    /** Binds it where a committed trial has put its pods. */
    void bindAt(Request request, @Nullable Placement[] placements);

    /** Whether victims are to be stopped first. Until the next call to serve, nothing is bound. */
    boolean isMakingRoom();
  }

  void add(Request request);

  /** Withdraws a request. Only a discipline that stops jobs gets this call while it serves. */
  void remove(Request request);

  /** Notes that the node has more room than it had. */
  void freed(int node);

  /** Binds requests until the rule allows no more. */
  void serve(Binder binder);

  /** Everything that still waits, in no particular order. */
  List<Request> requests();

  /** The requests that nobody blocks. */
  default List<Request> candidates() {
    return requests();
  }
}
