package org.gpusweep.engine.queue;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.gpusweep.engine.core.Run;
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
    /** A gang or a nominated request, which only a freed node can admit. */
    GANG,
    /** Its rules look at other nodes, so that any departure may admit it. */
    COUPLED
  }

  /** The distinct classes of a request's pods. */
  final List<EquivalenceClass> classes;

  /** How many of those pods are in each class. */
  final int[] members;

  final int quorum;
  final boolean gang;
  final boolean helpedByOthers;
  final TreeSet<Request> requests = new TreeSet<>();

  /** Whether it holds one request alone, which has room promised to it that its like have not. */
  boolean nominated;

  Place place = Place.EMPTY;

  /** The order of the first request, as of when the line was put in its place. */
  long order;

  Line(List<EquivalenceClass> ofEachPod, int quorum, boolean gang) {
    Map<EquivalenceClass, Integer> counts = new LinkedHashMap<>();
    ofEachPod.forEach(kind -> counts.merge(kind, 1, Integer::sum));
    classes = List.copyOf(counts.keySet());
    members = counts.values().stream().mapToInt(Integer::intValue).toArray();
    this.quorum = quorum;
    this.gang = gang;
    helpedByOthers = classes.stream().anyMatch(kind -> kind.helpedByOthers);
  }

  /** Whether any one of a request's pods could have its resources there, be it by preemption. */
  boolean couldHave(int node, Run run) {
    for (EquivalenceClass kind : classes) {
      if (kind.roomOn(node, run).fits(kind.shape())) {
        return true;
      }
    }
    return false;
  }

  /** Whether the node has the resources of any one of a request's pods. */
  boolean couldUse(NodeState node) {
    for (int i = 0; i < classes.size(); i++) {
      if (node.fits(classes.get(i).shape())) {
        return true;
      }
    }
    return false;
  }
}
