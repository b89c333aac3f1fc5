package org.gpusweep.results.comparison;

import java.util.stream.LongStream;

/** A policy's place in one setting. */
public final class Standing {
  private final String policy;
  private final int rank;
  private final Seeds runs;
  private final Metric metric;
  private final Difference fromBaseline;

  Standing(String policy, int rank, Seeds runs, Metric metric, Difference fromBaseline) {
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

  /** The seeds whose runs succeeded, in rising order. */
  public LongStream seeds() {
    return runs.seeds();
  }

  public Difference fromBaseline() {
    return fromBaseline;
  }

  Seeds runs() {
    return runs;
  }
}
