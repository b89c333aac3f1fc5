package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.random.RandomGenerator;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.Candidates;
import org.gpusweep.plugin.ClusterScorePlugin;

/** Collects the weighted points that uncached plugins give, at a cost only for awarded nodes. */
final class Awards implements Candidates {
  private final NodeStates states;
  private final RandomGenerator random;
  private final long[] points;
  private final int[] awarded;
  private int awardedCount;
  private NodeSet candidates;
  private int weight;
  private final List<Formula> formulas = new ArrayList<>();
  private long mostUnnamed;

  private record Formula(IntUnaryOperator points, long weight) {}

  Awards(NodeStates states, RandomGenerator random) {
    this.states = states;
    this.random = random;
    points = new long[states.size()];
    awarded = new int[states.size()];
    candidates = new NodeSet(states.size());
  }

  /** Forgets the last pod's points. */
  void begin(NodeSet fitting) {
    while (awardedCount > 0) {
      points[awarded[--awardedCount]] = 0;
    }
    formulas.clear();
    mostUnnamed = 0;
    candidates = fitting;
  }

  void collect(Pod pod, ClusterScorePlugin plugin, int pluginWeight) {
    weight = pluginWeight;
    plugin.score(pod, this);
  }

  long points(int node) {
    long sum = points[node];
    for (int i = 0; i < formulas.size(); i++) {
      sum += formulas.get(i).weight * formulas.get(i).points.applyAsInt(node);
    }
    return sum;
  }

  /** The most points of any candidate that is not among the {@link #awarded}. */
  long mostUnnamed() {
    return mostUnnamed;
  }

  int awardedCount() {
    return awardedCount;
  }

  int awarded(int index) {
    return awarded[index];
  }

  @Override
  public int count() {
    return candidates.size();
  }

  @Override
  public int nth(int index) {
    return candidates.nth(Objects.checkIndex(index, count()));
  }

  @Override
  public int next(int node) {
    return candidates.next(node);
  }

  @Override
  public boolean contains(int node) {
    return candidates.contains(node);
  }

  @Override
  public NodeState state(int node) {
    return states.get(node);
  }

  @Override
  public void award(int node, int amount) {
    if (amount < 0 || !candidates.contains(node)) {
      throw new IllegalArgumentException(
          amount + " points for node " + node + ": give 0 or more, and only to a candidate");
    }
    if (amount > 0 && points[node] == 0) {
      awarded[awardedCount++] = node;
    }
    points[node] += (long) weight * amount;
  }

  @Override
  public NodeSet asSet(int nodes) {
    return candidates;
  }

  @Override
  public void awardEach(IntUnaryOperator formula, int most) {
    formulas.add(new Formula(formula, weight));
    mostUnnamed += (long) weight * most;
  }

  @Override
  public RandomGenerator random() {
    return random;
  }
}
