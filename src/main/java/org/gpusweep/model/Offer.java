package org.gpusweep.model;

import java.io.Serializable;

/**
 * The terms on which a node, and more like it, can be had.
 *
 * @param pricePerHour of one node; NaN if unknown
 * @param max the most nodes of its kind
 */
@Internal
public record Offer(double pricePerHour, int max) implements Serializable {
  public static final Offer NONE = new Offer(Double.NaN, Integer.MAX_VALUE);
}
