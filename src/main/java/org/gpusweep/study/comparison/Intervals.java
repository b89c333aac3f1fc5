package org.gpusweep.study.comparison;

import java.util.HashMap;
import java.util.Map;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/** Student's t intervals. A quantile takes a numerical search, so each is found once. */
public final class Intervals {
  /** How often chance alone may lead to a claim. */
  static final double LEVEL = 0.05;

  private static final double ACCURACY = 1e-13;

  private final Map<Integer, Double> quantiles = new HashMap<>();

  /** The mean of one value or more. */
  Estimate of(double[] values) {
    double mean = StatUtils.mean(values);
    if (values.length < 2) {
      return new Estimate(mean, Double.NaN);
    }
    double t = quantile(values.length);
    return new Estimate(mean, t * Math.sqrt(StatUtils.variance(values, mean) / values.length));
  }

  /** The two-sided p-value of a mean of so many values, whose interval is given. */
  double chance(Estimate estimate, int count) {
    if (estimate.margin() == 0) {
      return estimate.mean() == 0 ? 1 : 0;
    }
    double t = Math.abs(estimate.mean()) / estimate.margin() * quantile(count);
    return 2 * new TDistribution(null, count - 1.0, ACCURACY).cumulativeProbability(-t);
  }

  /** Half the width of the 95% interval of a mean of two values or more, in standard errors. */
  public double quantile(int count) {
    // No generator is needed, since nothing is sampled.
    return quantiles.computeIfAbsent(
        count, n -> new TDistribution(null, n - 1.0, ACCURACY).inverseCumulativeProbability(0.975));
  }
}
