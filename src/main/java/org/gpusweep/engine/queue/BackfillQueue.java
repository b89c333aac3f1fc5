package org.gpusweep.engine.queue;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.scheduler.Resource;

/**
 * EASY backfill (Lifka, 1995). Requests start in order until one does not fit. That one gets a
 * {@link Reservation}, and a later one may start if it does not delay it.
 */
final class BackfillQueue implements Discipline {
  private final Run run;
  private final NavigableSet<Request> all = new TreeSet<>();

  /**
   * The same requests by {@link #leastGpu} and then by {@link Request#kind}, so that a kind that
   * does not fit costs one try, or none.
   */
  private final TreeMap<Long, Map<Object, NavigableSet<Request>>> byGpu = new TreeMap<>();

  private boolean changed;

  BackfillQueue(Run run) {
    this.run = run;
  }

  @Override
  public void add(Request request) {
    all.add(request);
    byKind(request).computeIfAbsent(request.kind(), first -> new TreeSet<>()).add(request);
    changed = true;
  }

  @Override
  public void remove(Request request) {
    all.remove(request);
    byKind(request)
        .computeIfPresent(
            request.kind(), (kind, line) -> line.remove(request) && line.isEmpty() ? null : line);
    changed = true;
  }

  @Override
  public void freed(int node) {
    changed = true;
  }

  @Override
  public void serve(Binder binder) {
    if (!changed) {
      return;
    }
    Request head = all.isEmpty() ? null : all.first();
    while (head != null) {
      remove(head);
      if (binder.bind(head)) {
        head = all.isEmpty() ? null : all.first();
        continue;
      }
      add(head);
      if (!head.doubtful()) {
        backfill(head, binder);
        break;
      }
      head = all.higher(head);
    }
    changed = false;
  }

  @Override
  public List<Request> requests() {
    return List.copyOf(all);
  }

  private void backfill(Request head, Binder binder) {
    Reservation reservation = new Reservation(head, run);
    PriorityQueue<Request> fronts = new PriorityQueue<>();
    for (Map<Object, NavigableSet<Request>> byKind :
        byGpu.headMap(mostGpuOnOffer(), true).values()) {
      byKind.values().forEach(line -> addNext(line, head, fronts));
    }
    // The kinds that fit now, but would be in the head's way if they ran for long.
    Set<Object> inTheWay = new HashSet<>();
    while (!fronts.isEmpty()) {
      Request next = fronts.remove();
      Object kind = next.kind();
      NavigableSet<Request> line = Objects.requireNonNull(byKind(next).get(kind));
      if (!inTheWay.contains(kind) || reservation.endsInTime(next)) {
        Reservation.Verdict verdict =
            reservation.admit(
                next,
                placements -> {
                  remove(next);
                  binder.bindAt(next, placements);
                });
        if (verdict == Reservation.Verdict.NO_ROOM) {
          continue;
        }
        if (verdict == Reservation.Verdict.STARTED) {
          inTheWay.clear();
        } else {
          inTheWay.add(kind);
        }
      }
      addNext(line, next, fronts);
    }
  }

  private static void addNext(
      NavigableSet<Request> line, Request after, PriorityQueue<Request> fronts) {
    Request next = line.higher(after);
    if (next != null) {
      fronts.add(next);
    }
  }

  private Map<Object, NavigableSet<Request>> byKind(Request request) {
    return byGpu.computeIfAbsent(leastGpu(request), first -> new LinkedHashMap<>());
  }

  /** Where no node offers this much, a try ends before it has placed any pod. */
  private static long leastGpu(Request request) {
    long least = Long.MAX_VALUE;
    int spare = request.classes().size() - request.quorum();
    for (EquivalenceClass kind : request.classes()) {
      least = Math.min(least, Resource.GPU.asked().applyAsLong(kind.shape()));
      if (!kind.helpedByOthers && --spare < 0) {
        break;
      }
    }
    return least;
  }

  private long mostGpuOnOffer() {
    long most = 0;
    for (int node = 0; node < run.cluster().nodes().size() && most < byGpu.lastKey(); node++) {
      most = Math.max(most, Resource.GPU.offered().applyAsLong(run.cluster().state(node)));
    }
    return most;
  }
}
