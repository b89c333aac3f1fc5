package org.gpusweep.queued;

import java.util.List;
import java.util.TreeSet;
import org.gpusweep.model.NodeState;

/** The waiting requests that ask for the same. If the first does not fit, none does. */
final class Line {
  /** Where an {@link AnyFitQueue} keeps it. */
  enum Place {
    /** Nowhere, as it is empty. */
    EMPTY,
    /** Among those to try in this round. */
    AWAKE,
    /** Among those that failed in this round. */
    FAILED,
    /** In the index: one pod, which only a freed node can admit. */
    INDEXED,
    /** A gang, which only a freed node can admit. */
    GANG,
    /** Its rules look at other nodes, so that any departure may admit it. */
    COUPLED
  }

  /** The distinct asks of a request's pods. */
  final List<Ask> asks;

  final boolean gang;
  final boolean helpedByOthers;
  final TreeSet<Request> requests = new TreeSet<>();
  Place place = Place.EMPTY;

  /** The order of the first request, as of when the line was put in its place. */
  long order;

  Line(List<Ask> asks, boolean gang) {
    this.asks = asks;
    this.gang = gang;
    helpedByOthers = asks.stream().anyMatch(ask -> ask.helpedByOthers);
  }

  /** Whether the node has the resources of any one of a request's pods. */
  boolean couldUse(NodeState node) {
    for (int i = 0; i < asks.size(); i++) {
      if (node.fits(asks.get(i).shape())) {
        return true;
      }
    }
    return false;
  }
}
