package org.gpusweep.engine.features.autoscale;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.spec.Settings;

/** Keeps track of how long each bought node has been unneeded, and says which are due to go. */
final class ScaleDown {
  static final int MAX_AT_ONCE = 10;

  private final Utilization usage;
  private final boolean drains;
  private final long idleMs;
  private final long delayMs;
  private final long recheckMs;
  private final BitSet unneeded;
  private final long[] sinceMs;

  /** Until when each node is not looked at. */
  private final long[] skippedMs;

  private long allowedMs;
  private long nextMs = Clock.NEVER;

  ScaleDown(Settings settings, LiveCluster cluster, Utilization usage) {
    this.usage = usage;
    drains = settings.get(Autoscaling.DRAIN);
    idleMs = settings.get(Autoscaling.IDLE);
    delayMs = settings.get(Autoscaling.DELAY);
    recheckMs = settings.get(Autoscaling.RECHECK);
    unneeded = cluster.presence().unneeded();
    sinceMs = new long[cluster.nodes().size()];
    skippedMs = new long[sinceMs.length];
  }

  void scaledUp(long nowMs) {
    allowedMs = nowMs + delayMs;
  }

  /** When a scan could next decide otherwise, if nothing else happens. */
  long nextMs() {
    return nextMs;
  }

  /** Empty nodes are tested first, then those that were unneeded before, and then the others. */
  void review(Drains test, BitSet awaited, long nowMs) {
    nextMs = Clock.NEVER;
    BitSet before = (BitSet) unneeded.clone();
    unneeded.clear();
    List<Integer> known = new ArrayList<>();
    List<Integer> fresh = new ArrayList<>();
    for (int node = usage.light.nextSetBit(0); node >= 0; node = usage.light.nextSetBit(node + 1)) {
      if (skippedMs[node] > nowMs) {
        nextMs = Math.min(nextMs, skippedMs[node]);
      } else if (usage.empty.get(node) && !awaited.get(node)) {
        test.takeEmpty(node);
        unneeded.set(node);
      } else if (!awaited.get(node)) {
        (before.get(node) ? known : fresh).add(node);
      }
    }
    known.addAll(fresh);
    for (int node : known) {
      if (drains && test.take(node)) {
        unneeded.set(node);
      } else {
        skippedMs[node] = nowMs + recheckMs;
        nextMs = Math.min(nextMs, skippedMs[node]);
      }
    }
    for (int node = unneeded.nextSetBit(0); node >= 0; node = unneeded.nextSetBit(node + 1)) {
      sinceMs[node] = before.get(node) ? sinceMs[node] : nowMs;
      nextMs = Math.min(nextMs, dueMs(sinceMs[node]));
    }
  }

  /** The nodes to remove now: the empty ones first, and at most one with pods. */
  List<Integer> takeDue(long nowMs) {
    List<Integer> taken = new ArrayList<>();
    int withPods = -1;
    for (int node = unneeded.nextSetBit(0);
        node >= 0 && taken.size() < MAX_AT_ONCE;
        node = unneeded.nextSetBit(node + 1)) {
      if (dueMs(sinceMs[node]) <= nowMs) {
        if (usage.empty.get(node)) {
          taken.add(node);
        } else if (withPods < 0) {
          withPods = node;
        }
      }
    }
    if (withPods >= 0 && taken.size() < MAX_AT_ONCE) {
      taken.add(withPods);
    }
    taken.forEach(unneeded::clear);
    return taken;
  }

  /**
   * When an empty node will be due if no pod comes any more.
   *
   * @param scanAt gives the first scan at or after a time
   */
  long dueMs(int node, long emptyFromMs, LongUnaryOperator scanAt) {
    return dueMs(
        unneeded.get(node)
            ? sinceMs[node]
            : scanAt.applyAsLong(Math.max(emptyFromMs, skippedMs[node])));
  }

  private long dueMs(long unneededMs) {
    return Math.max(unneededMs + idleMs, allowedMs);
  }
}
