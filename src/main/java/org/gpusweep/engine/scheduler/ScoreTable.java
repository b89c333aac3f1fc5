package org.gpusweep.engine.scheduler;

import java.util.Arrays;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/** Every node's cached score for one shape, brought up to date when that shape next arrives. */
final class ScoreTable {
  private final NodeStates states;
  private final Scores scores;
  private final NodeSet fitting;
  private final MaxTree totals;

  /** Null when no plugin is rescaled; the totals are then the direct scores. */
  private final @Nullable RescaledScores rescaled;

  private long refreshedAt;

  ScoreTable(NodeStates states, Scores scores) {
    this.states = states;
    this.scores = scores;
    fitting = new NodeSet(states.size());
    totals = new MaxTree(states.size());
    rescaled = scores.rescaled.length == 0 ? null : new RescaledScores(states.size(), scores);
  }

  /** About how many bytes one table takes. */
  static long bytes(NodeStates states, Scores scores) {
    int arrays = scores.rescaled.length == 0 ? 1 : 2 + 2 * scores.rescaled.length;
    return arrays * (5L * states.size() + 400);
  }

  /**
   * Scores every node, forgetting whatever the table held.
   *
   * @param allowed the nodes that the cached filters pass, or null for all
   * @param firstEmpty scratch space, one entry for each node type
   */
  void fill(PodShape pod, @Nullable NodeSet allowed, int[] firstEmpty) {
    Arrays.fill(firstEmpty, -1);
    for (int node = 0; node < states.size(); node++) {
      int type = states.emptyType(node);
      if (allowed != null && !allowed.contains(node)) {
        load(node, MaxTree.ABSENT, pod);
      } else if (type >= 0 && firstEmpty[type] >= 0) {
        copy(firstEmpty[type], node);
      } else {
        load(node, evaluate(pod, node), pod);
        if (type >= 0) {
          firstEmpty[type] = node;
        }
      }
    }
    fitting.setWherePresent(totals);
    if (rescaled != null) {
      rescaled.updateRanges();
      loadRescaledTotals(rescaled);
    }
    totals.rebuild();
    refreshedAt = states.clock();
  }

  /** Rescores the nodes that changed since the last fill or refresh with these arguments. */
  void refresh(PodShape pod, @Nullable NodeSet allowed) {
    long since = refreshedAt;
    for (int node = states.newest(); states.changedSince(node, since); node = states.older(node)) {
      boolean fitted = fitting.contains(node);
      if (fitted
          || (states.freedSince(node, since) && (allowed == null || allowed.contains(node)))) {
        int direct = evaluate(pod, node);
        if (fitted == (direct == MaxTree.ABSENT)) {
          fitting.set(node, !fitted);
        }
        if (rescaled == null) {
          totals.set(node, direct);
        } else {
          rescaled.set(node, direct, pod, states.get(node));
        }
      }
    }
    if (rescaled != null) {
      refreshRescaledTotals(rescaled, since);
    }
    refreshedAt = states.clock();
  }

  NodeSet fitting() {
    return fitting;
  }

  /** The fitting node with the highest total and then the lowest rank, or -1. */
  int best() {
    return totals.firstMax();
  }

  /** A fitting node's total, rescaled over all fitting nodes. */
  int total(int node) {
    return totals.get(node);
  }

  /** Writes the totals of some fitting nodes, rescaled over those alone. */
  void totalsAmong(NodeSet nodes, long[] into) {
    if (rescaled != null) {
      rescaled.totalsAmong(nodes, into);
      return;
    }
    for (int node = nodes.next(0); node >= 0; node = nodes.next(node + 1)) {
      into[node] = totals.get(node);
    }
  }

  private int evaluate(PodShape pod, int node) {
    NodeState state = states.get(node);
    return state.fits(pod) ? scores.direct(pod, state) : MaxTree.ABSENT;
  }

  private void load(int node, int direct, PodShape pod) {
    totals.load(node, direct);
    if (rescaled != null) {
      rescaled.set(node, direct, pod, states.get(node));
    }
  }

  private void copy(int from, int to) {
    totals.load(to, totals.get(from));
    if (rescaled != null) {
      rescaled.copy(from, to);
    }
  }

  private void refreshRescaledTotals(RescaledScores raw, long since) {
    if (raw.updateRanges()) {
      loadRescaledTotals(raw);
      totals.rebuild();
      return;
    }
    for (int node = states.newest(); states.changedSince(node, since); node = states.older(node)) {
      totals.set(node, raw.total(node));
    }
  }

  private void loadRescaledTotals(RescaledScores raw) {
    for (int node = 0; node < states.size(); node++) {
      totals.load(node, raw.total(node));
    }
  }
}
