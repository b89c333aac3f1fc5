package org.gpusweep.engine.features.preemption;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** The pods of one node at one moment, the most important first. */
final class Occupants {
  /** Puts every date before the pods that the run itself has bound. */
  private static final long BEFORE_THE_RUN = 1L << 62;

  private static final Comparator<Occupant> BY_IMPORTANCE =
      (a, b) ->
          a.priority != b.priority
              ? Integer.compare(b.priority, a.priority)
              : a.started != b.started
                  ? Long.compare(a.started, b.started)
                  : Long.compare(a.placement.serial(), b.placement.serial());

  final int node;
  final List<Occupant> pods = new ArrayList<>();

  /** No eviction on this node costs less. Null if it has no pods. */
  final @Nullable Cost least;

  /** The node with only so many of its pods, as far as that has been asked for. */
  private final @Nullable NodeState[] keeping;

  /**
   * One pod.
   *
   * @param priority the greatest of all for a pod that is only being tried, which is nobody's
   *     victim
   * @param started only for comparing
   * @param budgets those that cover it
   */
  record Occupant(
      Placement placement, int priority, long started, List<Allowances.Account> budgets) {
    Pod pod() {
      return placement.pod();
    }
  }

  Occupants(int node, LiveCluster cluster, Allowances allowances) {
    this.node = node;
    for (Placement placement : cluster.placementsOn(node)) {
      Pod pod = placement.pod();
      long sinceMs = pod.pin().sinceMs();
      pods.add(
          new Occupant(
              placement,
              placement.isTentative() ? Integer.MAX_VALUE : pod.spec().priority(),
              sinceMs == PodTimes.UNKNOWN ? placement.serial() : sinceMs - BEFORE_THE_RUN,
              placement.isTentative() ? List.of() : allowances.covering(pod)));
    }
    pods.sort(BY_IMPORTANCE);
    least = pods.isEmpty() ? null : Cost.of(pods.get(pods.size() - 1), false, node);
    keeping = new NodeState[pods.size() + 1];
    keeping[pods.size()] = cluster.state(node);
  }

  /** How many of the pods a pod of this priority cannot preempt. */
  int safeFrom(int priority) {
    int count = pods.size();
    while (count > 0 && pods.get(count - 1).priority < priority) {
      count--;
    }
    return count;
  }

  /** The node with only that many of its pods, the most important. */
  NodeState keeping(int count) {
    NodeState state = keeping[count];
    for (int known = count; state == null; ) {
      NodeState next = keeping[++known];
      if (next != null) {
        for (int i = known - 1; i >= count; i--) {
          Placement gone = pods.get(i).placement;
          next = next.without(gone.pod().shape(), gone.devices());
          keeping[i] = next;
        }
        state = next;
      }
    }
    return state;
  }

  /** The distinct priorities, the lowest first. */
  int[] priorities() {
    int[] found = new int[pods.size()];
    int count = 0;
    for (int i = pods.size() - 1; i >= 0; i--) {
      if (count == 0 || found[count - 1] != pods.get(i).priority) {
        found[count++] = pods.get(i).priority;
      }
    }
    return Arrays.copyOf(found, count);
  }
}
