package org.gpusweep.scheduler;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Filter;
import org.jspecify.annotations.Nullable;

/**
 * Makes the decisions of {@link PlainSelector} from a table of scores for each shape, so that an
 * arrival costs only the nodes that changed since its shape last came.
 */
final class CachedSelector implements Selector {
  private final NodeStates states;
  private final Scores scores;
  private final FilterCache filters;
  private final Awards awards;
  private final long maxTables;

  /** By shape, or by {@link Restricted} shape; the least recently used comes first. */
  private final Map<Object, ScoreTable> tables = new LinkedHashMap<>(256, 0.5f, true);

  private final List<Filter.Check> checks = new ArrayList<>();
  private final NodeSet passing;
  private final long[] totals;
  private final int[] firstEmpty;

  private record Restricted(PodShape shape, NodeSet allowed) {}

  CachedSelector(NodeStates states, Profile profile, Awards awards, long maxBytes) {
    this.states = states;
    this.awards = awards;
    scores = new Scores(profile.scores());
    filters = new FilterCache(profile.filters(), states.size());
    maxTables = Math.max(1, maxBytes / ScoreTable.bytes(states, scores));
    passing = new NodeSet(states.size());
    totals = new long[states.size()];
    firstEmpty = new int[states.types()];
  }

  @Override
  public int select(Pod pod) {
    checks.clear();
    ScoreTable table = table(pod.shape(), filters.allowed(pod, checks));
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

  private ScoreTable table(PodShape shape, @Nullable NodeSet allowed) {
    Object key = allowed == null ? shape : new Restricted(shape, allowed);
    ScoreTable table = tables.get(key);
    if (table != null) {
      table.refresh(shape, allowed);
      return table;
    }
    if (tables.size() < maxTables) {
      table = new ScoreTable(states, scores);
    } else {
      Iterator<ScoreTable> leastRecent = tables.values().iterator();
      table = leastRecent.next();
      leastRecent.remove();
    }
    table.fill(shape, allowed, firstEmpty);
    tables.put(key, table);
    return table;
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
