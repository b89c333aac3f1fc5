package org.gpusweep.engine.queue;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.gpusweep.engine.core.Run;
import org.gpusweep.model.NodeState;
import org.jspecify.annotations.Nullable;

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
    /** In the index of gangs, as the cluster has too little room for some of its members. */
    SHORT,
    /** Another gang or a nominated request, which only a freed node can admit. */
    GANG,
    /** Its rules look at other nodes, so that any departure may admit it. */
    COUPLED
  }

  /** The distinct classes of a request's pods. */
  final List<EquivalenceClass> classes;

  /** How many of those pods are in each class. */
  final int[] members;

  final int quorum;
  private final int spare;
  final boolean gang;
  final boolean helpedByOthers;

  /** The foremost request. Most lines never have another. */
  private @Nullable Request first;

  private final TreeSet<Request> others = new TreeSet<>();

  /** Whether it holds one request alone, which has room promised to it that its like have not. */
  boolean nominated;

  Place place = Place.EMPTY;

  /** The order of the first request, as of when the line was put in its place. */
  long order;

  /**
   * While it is {@link Place#SHORT}, the index of the class that lacks room, and how much it asks.
   */
  int bottleneck;

  Want want = Want.NOTHING;

  Line(List<EquivalenceClass> ofEachPod, int quorum, boolean gang) {
    Map<EquivalenceClass, Integer> counts = new LinkedHashMap<>();
    ofEachPod.forEach(kind -> counts.merge(kind, 1, Integer::sum));
    classes = List.copyOf(counts.keySet());
    members = counts.values().stream().mapToInt(Integer::intValue).toArray();
    this.quorum = quorum;
    this.gang = gang;
    helpedByOthers = classes.stream().anyMatch(kind -> kind.helpedByOthers);
    spare = ofEachPod.size() - quorum;
  }

  boolean isEmpty() {
    return first == null;
  }

  Request first() {
    return Objects.requireNonNull(first);
  }

  void add(Request request) {
    if (first == null) {
      first = request;
    } else if (request.order() < first.order()) {
      others.add(first);
      first = request;
    } else if (request.order() > first.order()) {
      others.add(request);
    }
  }

  void remove(Request request) {
    if (first != null && first.order() == request.order()) {
      first = others.pollFirst();
    } else {
      others.remove(request);
    }
  }

  void addTo(List<Request> all) {
    if (first != null) {
      all.add(first);
      all.addAll(others);
    }
  }

  /** How many pods of its nth class are part of any quorum. */
  int needed(int nth) {
    return Math.max(0, members[nth] - spare);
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
