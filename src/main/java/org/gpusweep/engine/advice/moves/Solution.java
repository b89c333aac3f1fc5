package org.gpusweep.engine.advice.moves;

import java.util.BitSet;
import java.util.List;

/**
 * Moves after which the job fits.
 *
 * @param nodes where it then does
 */
record Solution(List<Board.Step> steps, long cost, BitSet nodes) {
  static final Solution NONE = new Solution(List.of(), Mover.NEVER, new BitSet());

  boolean exists() {
    return cost < Mover.NEVER;
  }
}
