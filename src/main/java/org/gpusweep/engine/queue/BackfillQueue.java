package org.gpusweep.engine.queue;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Run;

/**
 * EASY backfill (Lifka, 1995). Requests start in order until one does not fit. That one gets a
 * {@link Reservation}, and a later one may start if it does not delay it.
 */
final class BackfillQueue implements Discipline {
  private final Run run;
  private final TreeSet<Request> all = new TreeSet<>();

  /** The same requests by {@link Request#kind}, so that a kind that does not fit costs one try. */
  private final Map<Object, TreeSet<Request>> byKind = new LinkedHashMap<>();

  private boolean changed;

  BackfillQueue(Run run) {
    this.run = run;
  }

  @Override
  public void add(Request request) {
    all.add(request);
    byKind.computeIfAbsent(request.kind(), first -> new TreeSet<>()).add(request);
    changed = true;
  }

  @Override
  public void remove(Request request) {
    all.remove(request);
    byKind.computeIfPresent(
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
    byKind.values().forEach(line -> Stream.ofNullable(line.higher(head)).forEach(fronts::add));
    // The kinds that fit now, but would be in the head's way if they ran for long.
    Set<Object> inTheWay = new HashSet<>();
    while (!fronts.isEmpty()) {
      Request next = fronts.remove();
      Object kind = next.kind();
      TreeSet<Request> line = Objects.requireNonNull(byKind.get(kind));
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
      Stream.ofNullable(line.higher(next)).forEach(fronts::add);
    }
  }
}
