package org.gpusweep.study.comparison;

import java.util.HashMap;
import java.util.Map;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/** Student's t intervals. A quantile takes a numerical search, so each is found once. */
final class Intervals {
  private static final double ACCURACY = 1e-12;

  private final Map<Integer, Double> quantiles = new HashMap<>();

  /** The mean of one value or more. */
  Estimate of(double[] values) {
    double mean = StatUtils.mean(values);
    if (values.length < 2) {
      return new Estimate(mean, Double.NaN);
    }
    double t = quantiles.computeIfAbsent(values.length - 1, Intervals::quantile);
    return new Estimate(mean, t * Math.sqrt(StatUtils.variance(values, mean) / values.length));
  }

  private static double quantile(int degreesOfFreedom) {
    return new TDistribution(degreesOfFreedom, ACCURACY).inverseCumulativeProbability(0.975);
  }
}
