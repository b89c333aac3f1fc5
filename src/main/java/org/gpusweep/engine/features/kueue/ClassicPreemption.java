package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.QueueSpec;
import org.jspecify.annotations.Nullable;

/** Kueue's search for victims without fair sharing. */
final class ClassicPreemption {
  /** In the order in which they give victims. */
  private enum Claim {
    /** They borrow what the preemptor's queue, or a cohort of its own, is due. */
    OWED,
    BORROWED,
    OWN
  }

  /** One queue's candidates, and the lowest cohort that it has in common with the preemptor's. */
  private record Source(Eviction.Candidates candidates, Claim claim, @Nullable Holder common) {}

  private ClassicPreemption() {}

  /** None if the preemptor cannot be made to fit. */
  static List<Work> victims(Eviction eviction) {
    ClusterQueue queue = eviction.queue;
    Eviction.Candidates own = eviction.candidatesIn(queue);
    boolean mayEvictBorrowing = queue.rules.borrowingEvictsUpTo() != null;
    boolean mayEndNominal =
        (mayEvictBorrowing || isBelowNominal(queue, eviction.lacking))
            && couldEndWithinNominal(eviction, own);
    List<Source> sources = new ArrayList<>();
    if (queue.rules.reclaim() != QueueSpec.Victims.NEVER) {
      gather(eviction, mayEvictBorrowing || mayEndNominal, sources);
    }
    boolean hasOthers = !sources.isEmpty();
    boolean isOwed = hasOthers && sources.get(sources.size() - 1).claim() == Claim.OWED;
    if (!own.isEmpty()) {
      sources.add(new Source(own, Claim.OWN, null));
    }
    if (!hasOthers || !mayEndNominal) {
      return attempt(eviction, sources, true);
    }
    boolean borrowsFirst = mayEvictBorrowing || isOwed;
    List<Work> victims = attempt(eviction, sources, borrowsFirst);
    return victims.isEmpty() ? attempt(eviction, sources, !borrowsFirst) : victims;
  }

  /** Only victims of its own queue can bring that about, so this spares a search of the others. */
  private static boolean couldEndWithinNominal(Eviction eviction, Eviction.Candidates own) {
    Usage usage = eviction.usage;
    boolean could = true;
    for (int i = 0; i < usage.size && could; i++) {
      long more = usage.amounts[i];
      while (eviction.queue.borrowsWith(usage.slots[i], more) && !own.isEmpty()) {
        more -= own.take().usage.at(usage.slots[i]);
      }
      could = !eviction.queue.borrowsWith(usage.slots[i], more);
      own.rewind();
    }
    return could;
  }

  private static boolean isBelowNominal(ClusterQueue queue, Usage lacking) {
    for (int i = 0; i < lacking.size; i++) {
      if (queue.borrowsWith(lacking.slots[i], 1)) {
        return false;
      }
    }
    return true;
  }

  /** Climbs from the preemptor's queue, and so adds those that owe it last. */
  private static void gather(Eviction eviction, boolean unowedToo, List<Source> sources) {
    Usage usage = eviction.usage;
    long[] beyond = usage.amounts.clone();
    boolean owed = false;
    for (Holder own = eviction.queue; own.parent != null; own = own.parent) {
      boolean within = true;
      for (int i = 0; i < usage.size; i++) {
        within &= !own.borrowsWith(usage.slots[i], beyond[i]);
        beyond[i] = Math.max(0, beyond[i] - own.keptFree(usage.slots[i]));
      }
      owed |= within;
      for (int i = 0; (owed || unowedToo) && i < own.parent.children.size(); i++) {
        if (own.parent.children.get(i) != own) {
          descend(
              own.parent.children.get(i),
              eviction,
              owed ? Claim.OWED : Claim.BORROWED,
              own.parent,
              sources);
        }
      }
    }
  }

  private static void descend(
      Holder holder, Eviction eviction, Claim claim, Holder common, List<Source> sources) {
    if (!holder.borrows(eviction.lacking)) {
      return;
    }
    if (holder instanceof ClusterQueue queue) {
      Eviction.Candidates candidates = eviction.candidatesIn(queue);
      if (!candidates.isEmpty()) {
        sources.add(new Source(candidates, claim, common));
      }
    }
    holder.children.forEach(child -> descend(child, eviction, claim, common, sources));
  }

  private static List<Work> attempt(Eviction eviction, List<Source> sources, boolean mayBorrow) {
    Integer upTo = eviction.queue.rules.borrowingEvictsUpTo();
    for (Source source = next(sources); source != null; source = next(sources)) {
      Work work = source.candidates().take();
      boolean guarded = mayBorrow && source.claim() == Claim.BORROWED;
      if (!stillBorrows(source, eviction.lacking) || (guarded && upTo == null)) {
        source.candidates().drop();
      } else if (!guarded
          || (upTo != null
              && work.priority <= upTo
              && work.priority < eviction.preemptor.priority)) {
        eviction.add(work);
        if (eviction.fits(mayBorrow)) {
          return eviction.finish(mayBorrow);
        }
      }
    }
    eviction.abandon();
    sources.forEach(source -> source.candidates().rewind());
    return List.of();
  }

  private static @Nullable Source next(List<Source> sources) {
    Source best = null;
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      if (!source.candidates().isEmpty() && (best == null || goesBefore(source, best))) {
        best = source;
      }
    }
    return best;
  }

  private static boolean goesBefore(Source a, Source b) {
    Work first = a.candidates().peek();
    Work second = b.candidates().peek();
    return (first.state == second.state && a.claim() != b.claim())
        ? a.claim().compareTo(b.claim()) < 0
        : ClusterQueue.EXPENDABLE_FIRST.compare(first, second) < 0;
  }

  private static boolean stillBorrows(Source source, Usage lacking) {
    for (Holder holder = source.candidates().from;
        source.claim() != Claim.OWN && holder != null && holder != source.common();
        holder = holder.parent) {
      if (!holder.borrows(lacking)) {
        return false;
      }
    }
    return true;
  }
}
