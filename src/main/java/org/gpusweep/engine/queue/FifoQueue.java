package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A queue whose head blocks everyone behind it. */
final class FifoQueue implements Discipline {
  private final TreeSet<Request> line = new TreeSet<>();

  /** Requests that did not fit the empty cluster. They go when they can, and block nobody. */
  private final TreeSet<Request> doubtful = new TreeSet<>();

  /** The head that failed since the cluster last changed. */
  private @Nullable Request stuck;

  private boolean retryDoubtful;

  private final UnaryOperator<Request> ranking;

  /** A request is ranked once, as it is added. */
  FifoQueue(UnaryOperator<Request> ranking) {
    this.ranking = ranking;
  }

  @Override
  public void add(Request request) {
    (request.doubtful() ? doubtful : line).add(ranking.apply(request));
    retryDoubtful |= request.doubtful();
  }

  @Override
  public void remove(Request request) {
    Set<Request> from = request.doubtful() ? doubtful : line;
    if (!from.remove(ranking.apply(request))) {
      // A gang's rank may have moved with the members that it has gained.
      from.removeIf(other -> other.order() == request.order());
    }
    changed();
  }

  @Override
  public void freed(int node) {
    changed();
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // The very request that failed.
  public void serve(Binder binder) {
    while (true) {
      Request head = line.isEmpty() ? null : line.first();
      if (retryDoubtful && bindDoubtfulBefore(head, binder)) {
        changed();
      } else if (head != null && head != stuck && bind(line, head, binder)) {
        changed();
      } else {
        stuck = head;
        retryDoubtful = false;
        return;
      }
    }
  }

  @Override
  public List<Request> requests() {
    List<Request> all = new ArrayList<>(line);
    all.addAll(doubtful);
    return all;
  }

  @Override
  public List<Request> candidates() {
    List<Request> first =
        new ArrayList<>(line.isEmpty() ? doubtful : doubtful.headSet(line.first()));
    line.stream().limit(1).forEach(first::add);
    return first;
  }

  private boolean bindDoubtfulBefore(@Nullable Request head, Binder binder) {
    Set<EquivalenceClass> failed = new HashSet<>();
    Request next = doubtful.isEmpty() ? null : doubtful.first();
    for (;
        next != null && (head == null || next.compareTo(head) < 0);
        next = doubtful.higher(next)) {
      boolean untried = next.gang() || failed.add(next.classes().get(0));
      if (untried && bind(doubtful, next, binder)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The request is out of the set while it is tried, since a member left over may take its order.
   */
  private static boolean bind(Set<Request> from, Request request, Binder binder) {
    from.remove(request);
    boolean bound = binder.bind(request);
    if (!bound) {
      from.add(request);
    }
    return bound;
  }

  private void changed() {
    stuck = null;
    retryDoubtful = !doubtful.isEmpty();
  }
}
