package org.gpusweep.study.comparison;

import java.util.Map;
import java.util.stream.LongStream;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;

/** A policy's place in one setting. */
public final class Standing {
  private final String policy;
  private final int rank;
  private final SeedFigures runs;
  private final Objective metric;
  private final Difference fromBaseline;

  Standing(String policy, int rank, SeedFigures runs, Objective metric, Difference fromBaseline) {
    this.policy = policy;
    this.rank = rank;
    this.runs = runs;
    this.metric = metric;
    this.fromBaseline = fromBaseline;
  }

  public String policy() {
    return policy;
  }

  /** From 1, shared by equals; 0 for a policy without a result. */
  public int rank() {
    return rank;
  }

  /** The metric over this policy's own seeds; NaN without a result. */
  public double mean() {
    return runs.mean(metric.figure());
  }

  /** The same for any figure that a ranking holds, by its column. */
  public double mean(String column) {
    return runs.mean(column);
  }

  /** Each seed's share of a mean. Seeds that replay one window share its weight. */
  public Map<Long, Double> weights() {
    return runs.weights();
  }

  /** The seeds whose runs succeeded, in rising order. */
  public LongStream seeds() {
    return runs.seeds();
  }

  public Difference fromBaseline() {
    return fromBaseline;
  }

  /**
   * What a good mean cannot make up for, the gravest first: no result, pods that never start, and a
   * node that its agent saturates, whose stall the waits do not show.
   */
  double[] flaws() {
    boolean queued = metric.favoursServingFewer() && rank > 0;
    double saturated = queued ? runs.mean(Figure.SATURATED) : 0;
    return new double[] {
      rank == 0 ? 1 : 0, queued ? runs.mean(Figure.UNPLACED) : 0, saturated > 0 ? saturated : 0
    };
  }

  SeedFigures runs() {
    return runs;
  }
}
