package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.gpusweep.model.QueueSpec;
import org.jspecify.annotations.Nullable;

/** A ClusterQueue: its quota, the workloads that hold some, and those that wait for it. */
final class ClusterQueue extends Holder {
  /** The order in which admitted workloads are evicted. */
  static final Comparator<Work> EXPENDABLE_FIRST =
      (a, b) ->
          a.state != b.state
              ? b.state.compareTo(a.state)
              : a.priority != b.priority
                  ? Integer.compare(a.priority, b.priority)
                  : a.admittedAs != b.admittedAs
                      ? Long.compare(b.admittedAs, a.admittedAs)
                      : b.compareTo(a);

  private static final Comparator<Line> BY_HEAD =
      (a, b) -> a.works.first().compareTo(b.works.first());

  final QueueSpec.Rules rules;

  /** What it shares with the other queues of its tree of cohorts. */
  final Family tree;

  /** Sorted, the most expendable first. */
  final List<Work> admitted = new ArrayList<>();

  /** It has evicted others, and stays first until it is admitted. */
  @Nullable Work sticky;

  /** By slot: the part of its usage that is borrowed, summed over the milliseconds. */
  private final double[] borrowedMs;

  private long accruedMs;
  private final Map<Work.Demand, Line> byDemand = new HashMap<>();
  private final List<Line> lines = new ArrayList<>();

  /** The lines before this one are parked, unless the tree has been woken since. */
  private int firstAwake;

  private long asOfWake;

  /** The queues below one root. */
  static final class Family {
    final List<ClusterQueue> queues = new ArrayList<>();

    /** How often quota has been released in it, which wakes all that are parked. */
    long wakes;

    boolean stirred;
  }

  /** Workloads that ask for the same, so that Kueue parks them all when one fails. */
  static final class Line {
    final Work.Demand demand;
    final TreeSet<Work> works = new TreeSet<>();
    long parkedAt = -1;

    Line(Work.Demand demand) {
      this.demand = demand;
    }
  }

  ClusterQueue(QueueSpec spec, Family tree, int slots, int[][] slotsByResource) {
    super(spec, slots, slotsByResource);
    this.tree = tree;
    rules = Objects.requireNonNull(spec.rules());
    borrowedMs = new double[slots];
    tree.queues.add(this);
  }

  void enqueue(Work work) {
    Line line = byDemand.computeIfAbsent(work.demand(), Line::new);
    work.line = line;
    change(line, () -> line.works.add(work));
  }

  void dequeue(Work work) {
    Line line = work.line();
    change(line, () -> line.works.remove(work));
    if (line.works.isEmpty()) {
      byDemand.remove(line.demand);
    }
  }

  /** The workload whose turn it is, or null. */
  @Nullable Work head() {
    if (sticky != null && sticky.state == Work.State.WAITING && !isParked(sticky)) {
      return sticky;
    }
    firstAwake = asOfWake == tree.wakes ? firstAwake : 0;
    asOfWake = tree.wakes;
    while (firstAwake < lines.size() && lines.get(firstAwake).parkedAt == asOfWake) {
      firstAwake++;
    }
    return firstAwake < lines.size() ? lines.get(firstAwake).works.first() : null;
  }

  /**
   * Sets a head aside until quota is released, and says whether that lets another have its turn.
   */
  boolean park(Work head) {
    if (!rules.strict()) {
      head.line().parkedAt = tree.wakes;
    }
    return !rules.strict();
  }

  boolean isParked(Work waiting) {
    return waiting.line().parkedAt == tree.wakes;
  }

  void list(Work work) {
    admitted.add(~Collections.binarySearch(admitted, work, EXPENDABLE_FIRST), work);
  }

  void unlist(Work work) {
    admitted.remove(Collections.binarySearch(admitted, work, EXPENDABLE_FIRST));
  }

  /** Must be called before its usage changes for good. */
  void accrue(long nowMs) {
    for (int slot = 0; nowMs > accruedMs && slot < total.length; slot++) {
      if (borrowsWith(slot, 0)) {
        borrowedMs[slot] += (double) (nowMs - accruedMs) * (used[slot] - total[slot]) / used[slot];
      }
    }
    accruedMs = nowMs;
  }

  /**
   * For how long one unit of the slot has been borrowed, if its users share the borrowing evenly.
   */
  double borrowedMs(int slot, long nowMs) {
    accrue(nowMs);
    return borrowedMs[slot];
  }

  private void change(Line line, Runnable change) {
    if (!line.works.isEmpty()) {
      int at = Collections.binarySearch(lines, line, BY_HEAD);
      lines.remove(at);
      firstAwake = Math.min(firstAwake, at);
    }
    change.run();
    if (!line.works.isEmpty()) {
      int at = ~Collections.binarySearch(lines, line, BY_HEAD);
      lines.add(at, line);
      firstAwake = Math.min(firstAwake, at);
    }
  }
}
