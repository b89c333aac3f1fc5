package org.gpusweep.plugin;

import java.util.random.RandomGenerator;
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

  /** A stream that the run's seed fixes, apart from the one that orders the pods. */
  RandomGenerator random();
}
