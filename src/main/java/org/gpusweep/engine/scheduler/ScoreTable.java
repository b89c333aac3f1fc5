package org.gpusweep.engine.scheduler;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Filter;
import org.jspecify.annotations.Nullable;

/** Every node's cached score for one shape, brought up to date when that shape next arrives. */
final class ScoreTable {
  private final NodeStates states;
  private final Scores scores;
  private final MaxTree totals;

  /** Null when no plugin is rescaled; the totals are then the direct scores. */
  private final @Nullable RescaledScores rescaled;

  /** Null until somebody asks for it. */
  private @Nullable NodeSet fitting;

  private PodShape pod;
  private Sieve sieve;
  private long refreshedAt;

  /** Call {@link #fill} next. */
  ScoreTable(NodeStates states, Scores scores, PodShape pod) {
    this.states = states;
    this.scores = scores;
    this.pod = pod;
    sieve = new Sieve(pod);
    totals = new MaxTree(states.size());
    rescaled = scores.rescaled.length == 0 ? null : new RescaledScores(states.size(), scores);
  }

  /** About how many bytes one table takes. */
  static long bytes(NodeStates states, Scores scores) {
    int arrays = scores.rescaled.length == 0 ? 1 : 2 + 2 * scores.rescaled.length;
    return arrays * (5L * states.size() + 400);
  }

  /** Forgets every score, so as to serve another shape. Call {@link #fill} next. */
  void reuseFor(PodShape other) {
    pod = other;
    sieve = new Sieve(other);
    totals.clear();
    fitting = null;
    if (rescaled != null) {
      rescaled.clear();
    }
  }

  /**
   * Scores every node that the shape fits and those filters pass.
   *
   * @param firstEmpty scratch space, one entry for each node type
   */
  void fill(Admitted admitted, int[] firstEmpty) {
    boolean all = admitted.isAll();
    Arrays.fill(firstEmpty, -1);
    for (int node = 0; node < states.size(); node++) {
      if (sieve.passes(states.offered(node)) && (all || admitted.contains(node))) {
        int type = states.emptyType(node);
        if (type >= 0 && firstEmpty[type] >= 0) {
          copy(firstEmpty[type], node);
        } else {
          store(node, evaluate(node));
          if (type >= 0) {
            firstEmpty[type] = node;
          }
        }
      }
    }
    if (rescaled != null) {
      rescaled.updateRanges();
      loadRescaledTotals(rescaled);
    }
    totals.rebuild();
    refreshedAt = states.clock();
  }

  /** Rescores the nodes that changed since the last fill or refresh under the same filters. */
  void refresh(Admitted admitted) {
    boolean all = admitted.isAll();
    long since = refreshedAt;
    for (int node = states.newest(); states.changedSince(node, since); node = states.older(node)) {
      if (!sieve.passes(states.offered(node))) {
        store(node, MaxTree.ABSENT);
      } else if (totals.get(node) != MaxTree.ABSENT || states.freedSince(node, since)) {
        store(node, all || admitted.contains(node) ? evaluate(node) : MaxTree.ABSENT);
      }
    }
    if (rescaled != null) {
      refreshRescaledTotals(rescaled, since);
    }
    refreshedAt = states.clock();
  }

  NodeSet fitting() {
    if (fitting == null) {
      fitting = new NodeSet(states.size());
      for (int node = 0; node < states.size(); node++) {
        fitting.set(node, totals.get(node) != MaxTree.ABSENT);
      }
    }
    return fitting;
  }

  /**
   * Of the fitting nodes that pass, that with the highest total and then the lowest rank, or -1.
   */
  int best(List<Filter.Check> checks) {
    while (true) {
      int node =
          checks.isEmpty()
              ? totals.firstMax()
              : totals.firstMax(other -> Checks.pass(checks, other) ? 0 : -1, 0, -1);
      if (node < 0 || !scores.areEstimates()) {
        return node;
      }
      int exact = scores.direct(pod, states.get(node));
      if (exact == totals.get(node)) {
        return node;
      }
      totals.set(node, exact);
    }
  }

  /** See {@link MaxTree#firstMax(IntToLongFunction, long, int)}. */
  int best(IntToLongFunction bonus, long most, int favourite) {
    return totals.firstMax(bonus, most, favourite);
  }

  /** A fitting node's total, rescaled over all fitting nodes. */
  int total(int node) {
    return totals.get(node);
  }

  /** Null if no plugin is rescaled. */
  @Nullable RescaledScores rescaled() {
    return rescaled;
  }

  private int evaluate(int node) {
    NodeState state = states.get(node);
    return state.fits(pod) ? scores.atMost(pod, state) : MaxTree.ABSENT;
  }

  private void store(int node, int direct) {
    if (fitting != null) {
      fitting.set(node, direct != MaxTree.ABSENT);
    }
    if (rescaled != null) {
      rescaled.set(node, direct, pod, states.get(node));
    } else if (direct == MaxTree.ABSENT) {
      totals.load(node, direct);
    } else {
      totals.set(node, direct);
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
