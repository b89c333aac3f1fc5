package org.gpusweep.engine.advice.moves;

import java.util.List;

/**
 * The cheapest way to make room on one node for some pods, wherever those that leave may go.
 *
 * @param cost {@link Mover#NEVER} if no way was found
 * @param floor no way costs less; below the cost only where the search was cut short
 */
record Clearing(List<Mover> leaving, long cost, long floor) {
  static final Clearing IMPOSSIBLE = new Clearing(List.of(), Mover.NEVER, Mover.NEVER);
}
