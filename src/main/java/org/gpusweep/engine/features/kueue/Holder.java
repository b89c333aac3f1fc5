package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.gpusweep.model.QueueSpec;
import org.jspecify.annotations.Nullable;

/** A cohort or a ClusterQueue in the tree of quotas. Its arrays are by slot. */
class Holder {
  /** Puts a borrower of weight 0 above any other, and keeps the order among such. */
  private static final double WEIGHTLESS = 0x1p200;

  final QueueSpec spec;
  final List<Holder> children = new ArrayList<>();
  @Nullable Holder parent;

  /** 0 for a queue. */
  int height;

  /** Its own quota, with all that its children lend. */
  final long[] total;

  /** The part of the total that it does not lend. */
  final long[] kept;

  final long[] borrowable;

  /** For a cohort, only what its children use beyond what they keep. */
  final long[] used;

  /** The most that it could use in an idle tree. */
  final long[] reach;

  /** For each resource, the slots of all its flavors. */
  private final int[][] slotsByResource;

  private final double[] reachByResource;

  /** Negative once the usage has changed. */
  private double share;

  Holder(QueueSpec spec, int slots, int[][] slotsByResource) {
    this.spec = spec;
    this.slotsByResource = slotsByResource;
    total = new long[slots];
    kept = new long[slots];
    used = new long[slots];
    reach = new long[slots];
    borrowable = new long[slots];
    Arrays.fill(borrowable, QueueSpec.UNLIMITED);
    reachByResource = new double[slotsByResource.length];
  }

  /** Works out its own reach and that of all below it, once the totals stand. */
  void measureReach() {
    for (int slot = 0; slot < total.length; slot++) {
      reach[slot] =
          parent == null
              ? total[slot]
              : Math.min(total[slot] + borrowable[slot], kept[slot] + parent.reach[slot]);
    }
    Arrays.setAll(
        reachByResource,
        resource ->
            Arrays.stream(slotsByResource[resource])
                .mapToDouble(slot -> (double) reach[slot])
                .sum());
    children.forEach(Holder::measureReach);
  }

  /** Negative if it is overdrawn. */
  long available(int slot) {
    return parent == null
        ? total[slot] - used[slot]
        : keptFree(slot) + Math.min(parent.available(slot), mayDraw(slot));
  }

  /** What it may still take from its parent without passing its borrowing limit. */
  long mayDraw(int slot) {
    return total[slot] - kept[slot] - drawn(slot) + borrowable[slot];
  }

  long keptFree(int slot) {
    return Math.max(0, kept[slot] - used[slot]);
  }

  boolean borrowsWith(int slot, long amount) {
    return used[slot] + amount > total[slot];
  }

  /** Whether it borrows in any of these slots. */
  boolean borrows(Usage some) {
    for (int i = 0; i < some.size; i++) {
      if (borrowsWith(some.slots[i], 0)) {
        return true;
      }
    }
    return false;
  }

  boolean borrowsAnything() {
    for (int slot = 0; slot < total.length; slot++) {
      if (borrowsWith(slot, 0)) {
        return parent != null;
      }
    }
    return false;
  }

  boolean hasRoom(Usage usage) {
    for (int i = 0; i < usage.size; i++) {
      if (usage.amounts[i] > Math.max(0, available(usage.slots[i]))) {
        return false;
      }
    }
    return true;
  }

  /** The lowest holder from here up that the amount keeps within its total, or else the root. */
  Holder lender(int slot, long amount) {
    return parent == null || !borrowsWith(slot, amount)
        ? this
        : parent.lender(slot, amount - keptFree(slot));
  }

  void use(Usage usage, int sign) {
    for (int i = 0; i < usage.size; i++) {
      use(usage.slots[i], sign * usage.amounts[i]);
    }
  }

  /** Its share under fair sharing: of the resource of which it borrows the largest part. */
  double share() {
    if (share < 0) {
      share = measureShare();
    }
    return share;
  }

  private double measureShare() {
    double most = 0;
    for (int resource = 0; parent != null && resource < slotsByResource.length; resource++) {
      long borrowed = 0;
      for (int slot : slotsByResource[resource]) {
        borrowed += Math.max(0, used[slot] - total[slot]);
      }
      if (borrowed > 0 && parent.reachByResource[resource] > 0) {
        most = Math.max(most, borrowed * 1000.0 / parent.reachByResource[resource]);
      }
    }
    return spec.weight() == 0 ? most * WEIGHTLESS : most / spec.weight();
  }

  /** Its ancestor, or itself, whose parent is that cohort; null if it is not below the cohort. */
  @Nullable Holder below(@Nullable Holder cohort) {
    return parent == cohort ? this : parent == null ? null : parent.below(cohort);
  }

  private long drawn(int slot) {
    return Math.max(0, used[slot] - kept[slot]);
  }

  private void use(int slot, long amount) {
    long before = drawn(slot);
    used[slot] += amount;
    share = -1;
    if (parent != null) {
      parent.use(slot, drawn(slot) - before);
    }
  }
}
