package org.gpusweep.study.comparison;

import java.util.Arrays;
import org.apache.commons.math3.stat.StatUtils;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/**
 * One policy's result minus another's, over the seeds on which both have one.
 *
 * @param amount in the metric's own unit; null without a shared seed
 * @param gpus the same in GPUs; null unless the metric is allocation
 */
public record Difference(
    int pairs, @Nullable Estimate amount, @Nullable Estimate gpus, Verdict verdict) {

  static final Difference NONE = new Difference(0, null, null, Verdict.NO_SHARED_SEED);

  static Difference between(
      SeedFigures policy, SeedFigures other, Objective metric, Intervals intervals) {
    double[] differences = policy.minus(other, metric.figure());
    if (differences.length == 0) {
      return NONE;
    }
    Estimate amount = intervals.of(differences);
    Estimate gpus = null;
    if (metric.unit() == Objective.Unit.PERCENT) {
      double[] milli = policy.minus(other, Figure.ALLOCATED_MILLI);
      gpus = intervals.of(Arrays.stream(milli).map(value -> value / 1000).toArray());
    }
    double unstarted = metric.isTime() ? StatUtils.sum(policy.minus(other, Figure.UNPLACED)) : 0;
    if (unstarted == 0
        && amount.mean() != 0
        && differences.length > 1
        && policy.isConstant(metric.figure())
        && other.isConstant(metric.figure())) {
      return new Difference(
          differences.length,
          new Estimate(amount.mean(), Double.NaN),
          gpus == null ? null : new Estimate(gpus.mean(), Double.NaN),
          Verdict.SEEDS_AGREE);
    }
    Verdict byStarts = unstarted > 0 ? Verdict.STARTS_FEWER : Verdict.STARTS_MORE;
    return new Difference(
        differences.length, amount, gpus, unstarted == 0 ? judge(amount, metric) : byStarts);
  }

  /** The baseline's difference from itself, named as such. */
  Difference asBaseline() {
    return new Difference(pairs, amount, gpus, Verdict.BASELINE);
  }

  private static Verdict judge(Estimate amount, Objective metric) {
    if (!amount.hasInterval()) {
      return Verdict.ONE_SEED;
    }
    if (amount.mean() == 0 && amount.margin() == 0) {
      return Verdict.SAME;
    }
    if (amount.low() <= 0 && amount.high() >= 0) {
      return Verdict.UNCLEAR;
    }
    return amount.mean() * metric.direction() > 0 ? Verdict.BETTER : Verdict.WORSE;
  }
}
