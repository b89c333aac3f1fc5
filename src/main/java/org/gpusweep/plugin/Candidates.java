package org.gpusweep.plugin;

import java.util.function.IntUnaryOperator;
import java.util.random.RandomGenerator;
import org.gpusweep.model.Internal;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.NodeState;

/**
 * The nodes that the arriving pod fits; there is at least one. A node is given by its rank, which
 * is its index in {@link PluginContext#nodes}. The engine implements this interface.
 */
public interface Candidates {

  int count();

  /** The candidate with this many before it. To visit them all, {@link #next} is faster. */
  int nth(int index);

  /** The first candidate at or after this rank, or -1 if there is none. */
  int next(int node);

  boolean contains(int node);

  /** The state of any node, candidate or not. */
  NodeState state(int node);

  /** Adds points, which must not be negative, to a candidate's score. */
  void award(int node, int points);

  /** Those of the cluster's so many nodes that are candidates. It must not be changed. */
  @Internal
  default NodeSet asSet(int nodes) {
    NodeSet set = new NodeSet(nodes);
    for (int node = next(0); node >= 0; node = next(node + 1)) {
      set.set(node, true);
    }
    return set;
  }

  /**
   * Awards points to every candidate. The engine asks only about those that could win, at any time
   * before the next pod.
   *
   * @param most that any candidate gets
   */
  @Internal
  default void awardEach(IntUnaryOperator points, int most) {
    for (int node = next(0); node >= 0; node = next(node + 1)) {
      award(node, points.applyAsInt(node));
    }
  }

  /** A stream that the run's seed fixes, apart from the one that orders the pods. */
  RandomGenerator random();
}
