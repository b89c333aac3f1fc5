package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.ClusterScorePlugin;
import org.gpusweep.plugin.ScorePlugin;
import org.jspecify.annotations.Nullable;

/** A profile's score plugins, sorted by how much of their work can be cached. */
final class Scores {
  /** Plugins whose weighted scores add up to one cached number for each node. */
  private final ScorePlugin[] direct;

  private final int[] directWeights;

  /** The only plugin, if there is just one and it gives estimates. */
  private final @Nullable Estimated estimated;

  /** Plugins whose scores are cached raw, as their share depends on the other fitting nodes. */
  final ScorePlugin[] rescaled;

  final int[] rescaledWeights;

  final ClusterScorePlugin[] uncached;
  final int[] uncachedWeights;

  Scores(List<Profile.Weighted> scores) {
    List<Profile.Weighted> directs = new ArrayList<>();
    List<Profile.Weighted> rescaleds = new ArrayList<>();
    List<Profile.Weighted> uncacheds = new ArrayList<>();
    int divisor = 0;
    for (Profile.Weighted score : scores) {
      divisor = gcd(divisor, score.weight());
      if (!(score.plugin() instanceof ScorePlugin plugin)) {
        uncacheds.add(score);
      } else if (plugin.rescaled() && scores.size() > 1) {
        rescaleds.add(score);
      } else {
        // Only the highest raw score rescales to 100, so a lone plugin needs no rescaling.
        directs.add(score);
      }
    }
    direct = plugins(directs, new ScorePlugin[directs.size()]);
    directWeights = weights(directs, divisor);
    rescaled = plugins(rescaleds, new ScorePlugin[rescaleds.size()]);
    rescaledWeights = weights(rescaleds, divisor);
    uncached = plugins(uncacheds, new ClusterScorePlugin[uncacheds.size()]);
    uncachedWeights = weights(uncacheds, divisor);
    estimated = scores.size() == 1 && scores.get(0).plugin() instanceof Estimated it ? it : null;
  }

  boolean areEstimates() {
    return estimated != null;
  }

  /** The {@link #direct} score, or more if scores {@link #areEstimates}. */
  int atMost(PodShape asked, NodeState node) {
    return estimated == null ? direct(asked, node) : estimated.atMost(node.sized(asked), node);
  }

  /** The weighted sum of the plugins that need no other node. */
  int direct(PodShape asked, NodeState node) {
    PodShape pod = node.sized(asked);
    if (direct.length == 1) {
      return narrow((long) directWeights[0] * direct[0].score(pod, node));
    }
    long sum = 0;
    for (int i = 0; i < direct.length; i++) {
      sum += (long) directWeights[i] * direct[i].score(pod, node);
    }
    return narrow(sum);
  }

  /** A raw score, stretched so that the fitting nodes span 0 to 100. */
  static int rescale(int score, int min, int max) {
    return max == min ? 0 : (int) (((long) score - min) * 100 / ((long) max - min));
  }

  /** A sum as a tree entry. */
  static int narrow(long sum) {
    if (sum <= MaxTree.ABSENT || sum > Integer.MAX_VALUE) {
      throw new ArithmeticException(
          "the weighted score " + sum + " does not fit in 32 bits; use smaller weights or scores");
    }
    return (int) sum;
  }

  private static <T> T[] plugins(List<Profile.Weighted> scores, T[] into) {
    List<Object> plugins = new ArrayList<>();
    for (Profile.Weighted score : scores) {
      plugins.add(score.plugin());
    }
    return plugins.toArray(into);
  }

  private static int[] weights(List<Profile.Weighted> scores, int divisor) {
    int[] weights = new int[scores.size()];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = scores.get(i).weight() / divisor;
    }
    return weights;
  }

  private static int gcd(int a, int b) {
    return b == 0 ? a : gcd(b, a % b);
  }
}
