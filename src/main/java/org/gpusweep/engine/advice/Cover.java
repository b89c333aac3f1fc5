package org.gpusweep.engine.advice;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A lack that bought nodes must make up, under any policy.
 *
 * @param each what one node of each type gives toward it, and at most all of it
 * @param words the lack with its unit
 */
public record Cover(long lacking, List<Long> each, String words) {
  /** Whether every mix that makes up this lack makes up the other too. */
  boolean implies(Cover other) {
    return IntStream.range(0, each.size())
        .allMatch(
            type ->
                (double) each.get(type) / lacking <= (double) other.each.get(type) / other.lacking);
  }
}
