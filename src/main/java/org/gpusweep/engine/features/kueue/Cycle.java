package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.gpusweep.engine.features.kueue.Nomination.Outlook;
import org.gpusweep.model.QueueSpec;
import org.jspecify.annotations.Nullable;

/** One of Kueue's scheduling cycles: it judges the heads of the queues against each other. */
final class Cycle {
  private static final Comparator<Nomination> CLASSIC =
      (a, b) ->
          a.height != b.height ? Integer.compare(a.height, b.height) : a.work.compareTo(b.work);

  final List<Nomination> admitted = new ArrayList<>();
  final List<Nomination> preempting = new ArrayList<>();

  /** Whether a head was parked, so that the next one of its queue has its turn. */
  boolean parked;

  private final Nominator nominator;
  private final Places places;
  private final boolean fair;
  private final List<Nomination> heads = new ArrayList<>();
  private final List<Work> doomed = new ArrayList<>();
  private final List<Runnable> undo = new ArrayList<>();

  Cycle(Nominator nominator, Places places, boolean fair) {
    this.nominator = nominator;
    this.places = places;
    this.fair = fair;
  }

  /** Decides. It parks the heads that fail, and leaves admitting and evicting to the caller. */
  void run(List<ClusterQueue> queues) {
    admitted.clear();
    preempting.clear();
    parked = false;
    int acting = 0;
    for (int i = 0; i < queues.size(); i++) {
      Work head = queues.get(i).head();
      if (head != null) {
        Nomination nomination = nominator.of(head, null);
        acting += mayAct(nomination) ? 1 : 0;
        heads.add(nomination);
      }
    }
    if (acting > 0 && !fair) {
      heads.sort(CLASSIC.reversed());
    }
    while (acting > 0) {
      Nomination next =
          fair
              ? fairest(Objects.requireNonNull(heads.get(0).work.queue.below(null)))
              : heads.get(heads.size() - 1);
      heads.remove(heads.lastIndexOf(next));
      acting -= mayAct(Objects.requireNonNull(next)) ? 1 : 0;
      judge(next);
    }
    for (Nomination failed : heads) {
      parked |= failed.work.queue.park(failed.work);
    }
    heads.clear();
    doomed.clear();
    places.promised.clear();
    undo.forEach(Runnable::run);
    undo.clear();
  }

  /** A head whose nodes are taken earlier in the cycle is nominated again, with another outcome. */
  private static boolean mayAct(Nomination nomination) {
    return nomination.acts() || !nomination.seats.isEmpty();
  }

  private void judge(Nomination first) {
    ClusterQueue queue = first.work.queue;
    Nomination head = first;
    if (!head.seats.isEmpty()
        && fits(first, () -> queue.hasRoom(first.usage) && !places.areFree(first.seats))) {
      head = nominator.of(head.work, head);
    }
    Nomination judged = head;
    if (!head.acts()) {
      parked |= queue.park(head.work);
      if (head.outlook == Outlook.NO_VICTIMS && queue.rules.reclaim() != QueueSpec.Victims.ANY) {
        hold(head, reserved(head));
      }
    } else if (Collections.disjoint(head.victims, doomed)
        && fits(head, () -> queue.hasRoom(judged.usage) && places.areFree(judged.seats))) {
      doomed.addAll(head.victims);
      hold(head, head.usage);
      (head.victims.isEmpty() ? admitted : preempting).add(head);
    }
  }

  /** The test's answer once the head's victims, and those of the heads before it, have gone. */
  private boolean fits(Nomination head, BooleanSupplier test) {
    Set<Work> gone =
        doomed.isEmpty() && head.victims.isEmpty() ? Set.of() : new LinkedHashSet<>(doomed);
    head.victims.forEach(gone::add);
    gone.forEach(work -> Eviction.lift(work, places));
    boolean answer = test.getAsBoolean();
    gone.forEach(work -> Eviction.restore(work, places));
    return answer;
  }

  /** What a head that cannot take its quota back keeps from the heads after it. */
  private static Usage reserved(Nomination head) {
    ClusterQueue queue = head.work.queue;
    Usage reserved = new Usage();
    for (int i = 0; i < head.usage.size; i++) {
      int slot = head.usage.slots[i];
      long most =
          queue.total[slot] + (head.height > 0 ? queue.borrowable[slot] : 0) - queue.used[slot];
      reserved.add(slot, Math.max(0, Math.min(head.usage.amounts[i], most)));
    }
    return reserved;
  }

  private void hold(Nomination head, Usage usage) {
    head.work.queue.use(usage, 1);
    undo.add(() -> head.work.queue.use(usage, -1));
    places.promised.addAll(head.seats);
  }

  /** The head that goes first among those of the queues below a holder; null if there are none. */
  private @Nullable Nomination fairest(Holder holder) {
    if (holder instanceof ClusterQueue) {
      for (int i = 0; i < heads.size(); i++) {
        if (heads.get(i).work.queue == holder) {
          return heads.get(i);
        }
      }
    }
    Nomination best = null;
    double bestShare = 0;
    boolean bestBorrows = false;
    for (Holder child : holder.children) {
      Nomination head = fairest(child);
      if (head == null) {
        continue;
      }
      head.work.queue.use(head.usage, 1);
      boolean borrows = child.borrows(head.usage);
      double share = child.share();
      head.work.queue.use(head.usage, -1);
      int order =
          borrows != bestBorrows
              ? Boolean.compare(borrows, bestBorrows)
              : Double.compare(share, bestShare);
      if (best == null || (order != 0 ? order : head.work.compareTo(best.work)) < 0) {
        best = head;
        bestShare = share;
        bestBorrows = borrows;
      }
    }
    return best;
  }
}
