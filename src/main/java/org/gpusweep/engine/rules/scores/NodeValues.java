package org.gpusweep.engine.rules.scores;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntBiFunction;
import org.gpusweep.engine.rules.domains.Memo;
import org.gpusweep.model.Node;
import org.gpusweep.plugin.Candidates;

/** A raw score, 0 or more, for each node, that depends on a part of the pod and on no other pod. */
final class NodeValues {
  private final int[] byNode;
  private final int highest;

  private NodeValues(int[] byNode) {
    this.byNode = byNode;
    highest = Arrays.stream(byNode).max().orElse(0);
  }

  /** Works out the values once for each distinct part of a pod. */
  static <K> Memo<K, NodeValues> memo(List<Node> nodes, ToIntBiFunction<K, Node> value) {
    return new Memo<>(
        4L * nodes.size(),
        part -> new NodeValues(nodes.stream().mapToInt(n -> value.applyAsInt(part, n)).toArray()));
  }

  /**
   * kube-scheduler's default normalisation: each value as a whole percent of the largest among the
   * candidates, or with {@code reversed} what that leaves of 100.
   */
  void awardShareOfMost(boolean reversed, Candidates candidates) {
    awardShareOfMost(reversed, new BitSet(0), candidates);
  }

  /** The same, where some nodes' values are higher by one for now. */
  void awardShareOfMost(boolean reversed, BitSet raised, Candidates candidates) {
    int limit = highest + (raised.isEmpty() ? 0 : 1);
    int most = 0;
    for (int node = candidates.next(0);
        node >= 0 && most < limit;
        node = candidates.next(node + 1)) {
      most = Math.max(most, byNode[node] + (raised.get(node) ? 1 : 0));
    }
    if (most == 0) {
      return;
    }
    long whole = most;
    candidates.awardEach(
        node -> {
          int share = (int) (100L * (byNode[node] + (raised.get(node) ? 1 : 0)) / whole);
          return reversed ? 100 - share : share;
        },
        100);
  }
}
