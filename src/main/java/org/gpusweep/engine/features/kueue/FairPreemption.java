package org.gpusweep.engine.features.kueue;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.plugin.Candidates;
import org.jspecify.annotations.Nullable;

/** Kueue's search for victims under fair sharing. Shares count the preemptor as admitted. */
final class FairPreemption {
  private final Eviction eviction;
  private final ClusterQueue own;
  private final List<KueueObjects.Strategy> strategies;

  /** The queues that may still give a victim. */
  private final IdentityHashMap<Holder, Eviction.Candidates> open = new IdentityHashMap<>(4);

  /** Of each queue, the first candidate that the first pass spared. */
  private final IdentityHashMap<ClusterQueue, Work> spared = new IdentityHashMap<>(4);

  FairPreemption(Eviction eviction, List<KueueObjects.Strategy> strategies) {
    this.eviction = eviction;
    this.strategies = strategies;
    own = eviction.queue;
  }

  /** None if the preemptor cannot be made to fit. */
  List<Work> victims() {
    own.use(eviction.usage, 1);
    boolean withinNominal = !own.borrows(eviction.lacking);
    offer(own);
    // Without victims of its own, its share stays, and the others' can only fall.
    double least = (withinNominal || !open.isEmpty()) ? 0 : own.share();
    for (ClusterQueue queue : own.tree.queues) {
      boolean isBelow = queue.parent == own.parent && queue.share() < least;
      if (queue != own && !isBelow && queue.borrows(eviction.lacking)) {
        offer(queue);
      }
    }
    boolean fits = firstPass(withinNominal) || (strategies.size() > 1 && secondPass());
    own.use(eviction.usage, -1);
    if (fits) {
      return eviction.finish(true);
    }
    eviction.abandon();
    return List.of();
  }

  private void offer(ClusterQueue queue) {
    Eviction.Candidates candidates = eviction.candidatesIn(queue);
    if (!candidates.isEmpty()) {
      open.put(queue, candidates);
    }
  }

  private boolean firstPass(boolean withinNominal) {
    for (Eviction.Candidates from = highest(); from != null; from = highest()) {
      Work victim = from.from == own || withinNominal ? from.take() : firstThatIsFair(from);
      if (victim != null && fitsWithout(victim)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Work firstThatIsFair(Eviction.Candidates candidates) {
    ClusterQueue queue = candidates.from;
    double ours = sideOf(own, queue).share();
    Holder theirs = sideOf(queue, own);
    double before = theirs.share();
    if (ours > before) {
      // Neither strategy can hold for any of them, in this pass.
      spared.putIfAbsent(queue, candidates.peek());
      candidates.drop();
    }
    while (!candidates.isEmpty()) {
      Work work = candidates.take();
      queue.use(work.usage, -1);
      boolean fair =
          strategies.get(0) == KueueObjects.Strategy.AT_MOST_FINAL_SHARE
              ? ours <= theirs.share()
              : ours < before;
      queue.use(work.usage, 1);
      if (fair) {
        return work;
      }
      spared.putIfAbsent(queue, work);
    }
    return null;
  }

  /** At most one victim from each queue. */
  private boolean secondPass() {
    open.clear();
    spared.forEach((queue, work) -> open.put(queue, eviction.new Candidates(queue, List.of(work))));
    for (Eviction.Candidates from = highest(); from != null; from = highest()) {
      if (sideOf(own, from.from).share() < sideOf(from.from, own).share()
          && fitsWithout(from.peek())) {
        return true;
      }
      from.drop();
    }
    return false;
  }

  private boolean fitsWithout(Work victim) {
    eviction.add(victim);
    own.use(eviction.usage, -1);
    boolean fits = eviction.fits(true);
    own.use(eviction.usage, 1);
    return fits;
  }

  private Eviction.@Nullable Candidates highest() {
    return open.isEmpty() ? null : highest(Objects.requireNonNull(own.below(null)));
  }

  /**
   * Descends by the highest share, among the borrowers and the preemptor's own that have
   * candidates.
   */
  private Eviction.@Nullable Candidates highest(Holder holder) {
    if (holder instanceof ClusterQueue) {
      Eviction.Candidates candidates = open.get(holder);
      return candidates == null || candidates.isEmpty() ? null : candidates;
    }
    Holder ours = own.below(holder);
    Eviction.Candidates best = null;
    double bestShare = -1;
    boolean bestIsCohort = false;
    for (Holder child : holder.children) {
      double share = child.share();
      boolean counts =
          share >= bestShare && (child == ours || share > 0 || child.borrowsAnything());
      Eviction.Candidates its = counts ? highest(child) : null;
      boolean isCohort = !(child instanceof ClusterQueue);
      if (its != null
          && (best == null
              || share > bestShare
              || (share == bestShare
                  && (isCohort || (!bestIsCohort && goesBefore(its.peek(), best.peek())))))) {
        best = its;
        bestShare = share;
        bestIsCohort = isCohort;
      }
    }
    return best;
  }

  private boolean goesBefore(Work a, Work b) {
    boolean oneIsOwn = (a.queue == own) != (b.queue == own);
    return (oneIsOwn && a.state == b.state)
        ? b.queue == own
        : ClusterQueue.EXPENDABLE_FIRST.compare(a, b) < 0;
  }

  /** The first queue, or its ancestor, just below the cohort that it shares with the second. */
  private static Holder sideOf(Holder side, Holder other) {
    return other.below(side.parent) != null
        ? side
        : sideOf(Objects.requireNonNull(side.parent), other);
  }
}
