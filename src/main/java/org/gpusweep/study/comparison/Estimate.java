package org.gpusweep.study.comparison;

/**
 * A mean with its 95% interval.
 *
 * @param margin half the interval's width; NaN for a single value, which gives no interval
 */
public record Estimate(double mean, double margin) {

  public boolean hasInterval() {
    return !Double.isNaN(margin);
  }

  public double low() {
    return mean - margin;
  }

  public double high() {
    return mean + margin;
  }
}
