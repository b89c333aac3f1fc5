package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.Filter;

/**
 * Makes the decisions of {@link PlainPicker} from a table of scores for each shape, so that an
 * arrival costs only the nodes that changed since its shape last came.
 */
final class CachedPicker implements NodePicker {
  private final Scores scores;
  private final FilterCache filters;
  private final Awards awards;
  private final TableCache tables;
  private final List<Filter.Check> checks = new ArrayList<>();
  private final NodeSet passing;
  private final long[] totals;

  CachedPicker(NodeStates states, Profile profile, Awards awards, long maxBytes) {
    this.awards = awards;
    scores = new Scores(profile.scores());
    filters = new FilterCache(profile.filters(), states.size());
    tables = new TableCache(states, scores, maxBytes);
    passing = new NodeSet(states.size());
    totals = new long[states.size()];
  }

  @Override
  public int select(Pod pod) {
    checks.clear();
    ScoreTable table = tables.current(pod.shape(), filters.admitted(pod, checks));
    RescaledScores rescaled = checks.isEmpty() ? null : table.rescaled();
    if (scores.uncached.length == 0 && rescaled == null) {
      return table.best(checks);
    }
    NodeSet candidates = checks.isEmpty() ? table.fitting() : passing(table);
    if (candidates.next(0) < 0) {
      return -1;
    }
    collectAwards(pod, candidates);
    return rescaled == null ? bestWithAwards(table, candidates) : bestRescaled(rescaled);
  }

  private NodeSet passing(ScoreTable table) {
    passing.copyFrom(table.fitting());
    checks.forEach(check -> check.narrow(passing));
    return passing;
  }

  /** The nodes that were named in awards are tried first, and the rest only if they could win. */
  private int bestWithAwards(ScoreTable table, NodeSet candidates) {
    int best = -1;
    long bestTotal = Long.MIN_VALUE;
    for (int i = 0; i < awards.awardedCount(); i++) {
      int node = awards.awarded(i);
      long total = table.total(node) + awards.points(node);
      if (total > bestTotal || (total == bestTotal && node < best)) {
        best = node;
        bestTotal = total;
      }
    }
    return table.best(
        node -> candidates.contains(node) ? awards.points(node) : -1, awards.mostUnnamed(), best);
  }

  /** Scores are rescaled over the nodes that pass, so each of those has a new total. */
  private int bestRescaled(RescaledScores rescaled) {
    rescaled.totalsAmong(passing, totals);
    int best = -1;
    for (int node = passing.next(0); node >= 0; node = passing.next(node + 1)) {
      totals[node] += awards.points(node);
      if (best < 0 || totals[node] > totals[best]) {
        best = node;
      }
    }
    return best;
  }

  private void collectAwards(Pod pod, NodeSet candidates) {
    awards.begin(candidates);
    for (int i = 0; i < scores.uncached.length; i++) {
      awards.collect(pod, scores.uncached[i], scores.uncachedWeights[i]);
    }
  }
}
