package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.List;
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
    ScoreTable table = tables.current(pod.shape(), filters.allowed(pod, checks));
    int best = table.best();
    if (best < 0) {
      return -1;
    }
    if (checks.isEmpty()) {
      return scores.uncached.length == 0 ? best : bestWithAwards(pod, table, best);
    }
    boolean totalsStand = scores.uncached.length == 0 && scores.rescaled.length == 0;
    return totalsStand && Checks.pass(checks, best) ? best : bestPassing(pod, table);
  }

  /** Points are never negative, so only an awarded node can beat the best cached one. */
  private int bestWithAwards(Pod pod, ScoreTable table, int bestCached) {
    collectAwards(pod, table.fitting());
    int best = bestCached;
    long bestTotal = table.total(best) + awards.points(best);
    for (int i = 0; i < awards.awardedCount(); i++) {
      int node = awards.awarded(i);
      long total = table.total(node) + awards.points(node);
      if (total > bestTotal || (total == bestTotal && node < best)) {
        best = node;
        bestTotal = total;
      }
    }
    return best;
  }

  /** Scans the cached scores of the nodes that also pass the uncached filters. */
  private int bestPassing(Pod pod, ScoreTable table) {
    passing.copyFrom(table.fitting());
    for (int node = passing.next(0); node >= 0; node = passing.next(node + 1)) {
      if (!Checks.pass(checks, node)) {
        passing.set(node, false);
      }
    }
    if (passing.next(0) < 0) {
      return -1;
    }
    table.totalsAmong(passing, totals);
    collectAwards(pod, passing);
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
