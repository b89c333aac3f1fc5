package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.gpusweep.model.QueueSpec;

/**
 * One search for victims. It lifts workloads until the preemptor fits, and leaves all as it was.
 */
final class Eviction {
  final Work preemptor;
  final ClusterQueue queue;
  final Usage usage;

  /** Only a workload that uses one of these slots is a candidate. */
  final Usage lacking;

  private final BooleanSupplier hasPlace;
  private final Places places;
  private final List<Work> victims = new ArrayList<>(0);

  /** Goes through one queue's candidates, the most expendable first. */
  final class Candidates {
    final ClusterQueue from;
    private final List<Work> works;
    private final QueueSpec.Victims policy;
    private int next;

    /** Among those of the list, which is in the order of {@link ClusterQueue#admitted}. */
    Candidates(ClusterQueue from, List<Work> works) {
      this.from = from;
      this.works = works;
      policy = from == queue ? queue.rules.own() : queue.rules.reclaim();
      rewind();
    }

    boolean isEmpty() {
      return next == works.size();
    }

    Work peek() {
      return works.get(next);
    }

    Work take() {
      Work taken = peek();
      seek(next + 1);
      return taken;
    }

    void rewind() {
      seek(0);
    }

    void drop() {
      next = works.size();
    }

    private void seek(int start) {
      for (next = start; next < works.size(); next++) {
        Work work = works.get(next);
        if (allows(work)) {
          if (work.usage.touches(lacking)) {
            return;
          }
        } else if (work.state == Work.State.ADMITTED
            && (work.priority > preemptor.priority
                || policy != QueueSpec.Victims.LOWER_OR_NEWER_EQUAL_PRIORITY)) {
          break;
        }
      }
      drop();
    }

    private boolean allows(Work work) {
      return switch (policy) {
        case NEVER -> false;
        case LOWER_PRIORITY -> work.priority < preemptor.priority;
        case LOWER_OR_NEWER_EQUAL_PRIORITY ->
            work.priority < preemptor.priority
                || (work.priority == preemptor.priority && preemptor.isOlderThan(work));
        case ANY -> true;
      };
    }
  }

  Eviction(Work preemptor, Usage usage, Usage lacking, BooleanSupplier hasPlace, Places places) {
    this.preemptor = preemptor;
    this.usage = usage;
    this.lacking = lacking;
    this.hasPlace = hasPlace;
    this.places = places;
    queue = preemptor.queue;
  }

  /** Takes an admitted workload's quota and nodes out of the reckoning, until it is restored. */
  static void lift(Work work, Places places) {
    work.queue.use(work.usage, -1);
    work.lifted = true;
    places.lifted.add(work);
  }

  static void restore(Work work, Places places) {
    work.queue.use(work.usage, 1);
    work.lifted = false;
    places.lifted.remove(places.lifted.lastIndexOf(work));
  }

  Candidates candidatesIn(ClusterQueue from) {
    return new Candidates(from, from.admitted);
  }

  void add(Work victim) {
    lift(victim, places);
    victims.add(victim);
  }

  boolean fits(boolean mayBorrow) {
    for (int i = 0; i < usage.size && !mayBorrow; i++) {
      if (queue.borrowsWith(usage.slots[i], usage.amounts[i])) {
        return false;
      }
    }
    return queue.hasRoom(usage) && hasPlace.getAsBoolean();
  }

  /**
   * Once it fits: spares those that it does not need after all, the last first, and gives the rest.
   */
  List<Work> finish(boolean mayBorrow) {
    for (int i = victims.size() - 2; i >= 0; i--) {
      restore(victims.get(i), places);
      if (fits(mayBorrow)) {
        victims.remove(i);
      } else {
        lift(victims.get(i), places);
      }
    }
    List<Work> needed = List.copyOf(victims);
    abandon();
    return needed;
  }

  void abandon() {
    while (!victims.isEmpty()) {
      restore(victims.remove(victims.size() - 1), places);
    }
  }
}
