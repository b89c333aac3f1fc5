package org.gpusweep.engine.features.cost;

/**
 * A cost. The allocated, usable and stranded parts add up to the total.
 *
 * @param booting the part of the stranded one that pays for nodes on their way
 */
public record Money(
    double total, double allocated, double usable, double stranded, double booting) {
  static Money of(double[] parts) {
    return new Money(parts[0], parts[1], parts[2], parts[3], parts[4]);
  }
}
