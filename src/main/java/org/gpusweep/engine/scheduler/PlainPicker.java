package org.gpusweep.engine.scheduler;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.ClusterScorePlugin;
import org.gpusweep.plugin.Filter;
import org.gpusweep.plugin.ScorePlugin;

/** Filters and scores every node for every pod. It is the oracle for {@link CachedPicker}. */
final class PlainPicker implements NodePicker {
  private final NodeStates states;
  private final Profile profile;
  private final Awards awards;
  private final NodeSet fitting;
  private final int[] raw;
  private final long[] totals;

  PlainPicker(NodeStates states, Profile profile, Awards awards) {
    this.states = states;
    this.profile = profile;
    this.awards = awards;
    fitting = new NodeSet(states.size());
    raw = new int[states.size()];
    totals = new long[states.size()];
  }

  @Override
  public int select(Pod pod) {
    List<Filter.Check> checks = Checks.of(profile.filters(), pod);
    for (int node = 0; node < states.size(); node++) {
      fitting.set(node, states.get(node).fits(pod.shape()) && Checks.pass(checks, node));
    }
    if (fitting.next(0) < 0) {
      return -1;
    }
    Arrays.fill(totals, 0);
    awards.begin(fitting);
    for (Profile.Weighted score : profile.scores()) {
      if (score.plugin() instanceof ScorePlugin plugin) {
        add(pod, plugin, score.weight());
      } else {
        awards.collect(pod, (ClusterScorePlugin) score.plugin(), score.weight());
      }
    }
    int best = -1;
    for (int node = fitting.next(0); node >= 0; node = fitting.next(node + 1)) {
      totals[node] += awards.points(node);
      if (best < 0 || totals[node] > totals[best]) {
        best = node;
      }
    }
    return best;
  }

  private void add(Pod pod, ScorePlugin plugin, long weight) {
    int min = Integer.MAX_VALUE;
    int max = Integer.MIN_VALUE;
    for (int node = fitting.next(0); node >= 0; node = fitting.next(node + 1)) {
      raw[node] = plugin.score(states.get(node).sized(pod.shape()), states.get(node));
      min = Math.min(min, raw[node]);
      max = Math.max(max, raw[node]);
    }
    for (int node = fitting.next(0); node >= 0; node = fitting.next(node + 1)) {
      totals[node] +=
          weight * (plugin.rescaled() ? Scores.rescale(raw[node], min, max) : raw[node]);
    }
  }
}
