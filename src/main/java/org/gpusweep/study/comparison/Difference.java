package org.gpusweep.study.comparison;

import java.util.Arrays;
import org.apache.commons.math3.stat.StatUtils;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/**
 * One policy's result minus another's, over the seeds on which both have one.
 *
 * @param ahead the pairs in which the policy does better
 * @param level those in which the two are equal
 * @param amount in the metric's own unit; null without a shared seed
 * @param gpus the same in GPUs; null unless the metric is a share of capacity
 * @param small whether the mean is too small to matter
 */
public record Difference(
    int pairs,
    int ahead,
    int level,
    @Nullable Estimate amount,
    @Nullable Estimate gpus,
    Verdict verdict,
    boolean small) {
  static final Difference NONE = new Difference(0, 0, 0, null, null, Verdict.NO_SHARED_SEED, false);

  static Difference between(
      SeedFigures policy, SeedFigures other, Objective metric, Intervals intervals) {
    double[] differences = policy.minus(other, metric.figure());
    if (differences.length == 0) {
      return NONE;
    }
    Estimate amount = intervals.of(differences);
    double[] inGpus = policy.minus(other, Objectives.IN_GPUS);
    Estimate gpus =
        metric.unit() == Objective.Unit.PERCENT && inGpus.length > 0 ? intervals.of(inGpus) : null;
    int ahead =
        (int) Arrays.stream(differences).filter(value -> value * metric.direction() > 0).count();
    int level = (int) Arrays.stream(differences).filter(value -> value == 0).count();
    boolean small =
        Math.abs(amount.mean()) <= Measures.least(metric, Math.abs(other.mean(metric.figure())));
    double unstarted =
        metric.favoursServingFewer() ? StatUtils.sum(policy.minus(other, Figure.UNPLACED)) : 0;
    if (amount.mean() != 0
        && differences.length > 1
        && policy.isConstant(metric.figure())
        && other.isConstant(metric.figure())) {
      amount = new Estimate(amount.mean(), Double.NaN);
      gpus = gpus == null ? null : new Estimate(gpus.mean(), Double.NaN);
    }
    Verdict byStarts = unstarted > 0 ? Verdict.STARTS_FEWER : Verdict.STARTS_MORE;
    Verdict verdict = unstarted == 0 ? judge(amount, differences.length, small, metric) : byStarts;
    return new Difference(differences.length, ahead, level, amount, gpus, verdict, small);
  }

  Difference as(Verdict other) {
    return new Difference(pairs, ahead, level, amount, gpus, other, small);
  }

  /** NaN without a shared seed. */
  double mean() {
    return amount == null ? Double.NaN : amount.mean();
  }

  /** How often seeds alone would give a mean this far from 0; NaN without an interval. */
  double chance(Intervals intervals) {
    return amount == null || !amount.hasInterval() ? Double.NaN : intervals.chance(amount, pairs);
  }

  private static Verdict judge(Estimate amount, int pairs, boolean small, Objective metric) {
    if (!amount.hasInterval()) {
      return pairs > 1 ? Verdict.SEEDS_AGREE : Verdict.ONE_SEED;
    }
    if (amount.mean() == 0 && amount.margin() == 0) {
      return Verdict.SAME;
    }
    if (amount.low() <= 0 && amount.high() >= 0) {
      return Verdict.UNCLEAR;
    }
    return small
        ? Verdict.NEGLIGIBLE
        : amount.mean() * metric.direction() > 0 ? Verdict.BETTER : Verdict.WORSE;
  }
}
