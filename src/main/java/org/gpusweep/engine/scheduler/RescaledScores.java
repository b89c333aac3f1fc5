package org.gpusweep.engine.scheduler;

import java.util.Arrays;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * The parts of one shape's totals when some plugins are rescaled: their raw scores with the range
 * of each, and the sum of the other plugins.
 */
final class RescaledScores {
  private final Scores scores;
  private final int[] direct;
  private final MaxTree[] raw;
  private final MaxTree[] negated;
  private final int[] min;
  private final int[] max;

  RescaledScores(int nodes, Scores scores) {
    this.scores = scores;
    int plugins = scores.rescaled.length;
    direct = new int[nodes];
    raw = new MaxTree[plugins];
    negated = new MaxTree[plugins];
    for (int i = 0; i < plugins; i++) {
      raw[i] = new MaxTree(nodes);
      negated[i] = new MaxTree(nodes);
    }
    min = new int[plugins];
    max = new int[plugins];
    Arrays.fill(direct, MaxTree.ABSENT);
  }

  void clear() {
    Arrays.fill(direct, MaxTree.ABSENT);
    for (int i = 0; i < raw.length; i++) {
      raw[i].clear();
      negated[i].clear();
    }
  }

  /** Scores a node, whose direct score is absent if the pod does not fit it. */
  void set(int node, int directScore, PodShape pod, NodeState state) {
    direct[node] = directScore;
    for (int i = 0; i < raw.length; i++) {
      boolean fits = directScore != MaxTree.ABSENT;
      store(
          i,
          node,
          fits ? Scores.narrow(scores.rescaled[i].score(state.sized(pod), state)) : MaxTree.ABSENT);
    }
  }

  void copy(int from, int to) {
    direct[to] = direct[from];
    for (int i = 0; i < raw.length; i++) {
      store(i, to, raw[i].get(from));
    }
  }

  /** Notes each plugin's range, and says whether one moved, which changes every node's total. */
  boolean updateRanges() {
    boolean moved = false;
    for (int i = 0; i < raw.length; i++) {
      moved |= max[i] != raw[i].max() || min[i] != -negated[i].max();
      max[i] = raw[i].max();
      min[i] = -negated[i].max();
    }
    return moved;
  }

  int total(int node) {
    if (direct[node] == MaxTree.ABSENT) {
      return MaxTree.ABSENT;
    }
    long total = direct[node];
    for (int i = 0; i < raw.length; i++) {
      total += (long) scores.rescaledWeights[i] * Scores.rescale(raw[i].get(node), min[i], max[i]);
    }
    return Scores.narrow(total);
  }

  /** Writes the totals of some fitting nodes, rescaled over those alone. */
  void totalsAmong(NodeSet nodes, long[] into) {
    for (int node = nodes.next(0); node >= 0; node = nodes.next(node + 1)) {
      into[node] = direct[node];
    }
    for (int i = 0; i < raw.length; i++) {
      int low = Integer.MAX_VALUE;
      int high = Integer.MIN_VALUE;
      for (int node = nodes.next(0); node >= 0; node = nodes.next(node + 1)) {
        low = Math.min(low, raw[i].get(node));
        high = Math.max(high, raw[i].get(node));
      }
      long weight = scores.rescaledWeights[i];
      for (int node = nodes.next(0); node >= 0; node = nodes.next(node + 1)) {
        into[node] += weight * Scores.rescale(raw[i].get(node), low, high);
      }
    }
  }

  private void store(int plugin, int node, int score) {
    raw[plugin].set(node, score);
    // ABSENT is its own negation.
    negated[plugin].set(node, -score);
  }
}
