package org.gpusweep.study.comparison;

import java.io.Serializable;
import java.util.HashMap;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/** Student's t intervals. A quantile takes a numerical search, so each is found once. */
public final class Intervals implements Serializable {
  private static final long serialVersionUID = 1;
  private static final double ACCURACY = 1e-13;

  private final HashMap<Integer, Double> quantiles = new HashMap<>();

  /** The mean of one value or more. */
  Estimate of(double[] values) {
    double mean = StatUtils.mean(values);
    if (values.length < 2) {
      return new Estimate(mean, Double.NaN);
    }
    double t = quantile(values.length);
    return new Estimate(mean, t * Math.sqrt(StatUtils.variance(values, mean) / values.length));
  }

  /** Half the width of the 95% interval of a mean of two values or more, in standard errors. */
  public double quantile(int count) {
    // No generator is needed, since nothing is sampled.
    return quantiles.computeIfAbsent(
        count, n -> new TDistribution(null, n - 1.0, ACCURACY).inverseCumulativeProbability(0.975));
  }
}
