package org.gpusweep.engine.advice;

import java.util.List;
import java.util.OptionalInt;

/**
 * The answer for one policy and setting.
 *
 * @param addedNodes the fewest that are enough; empty if no count is
 * @param seedsPlaced how many seeds place every pod with that count; 0 without one
 * @param lowerBound no policy could do with fewer added nodes; empty if none could do with any
 * @param reason why there is no count; otherwise empty
 * @param warnings those of the inputs and of one run
 */
public record Plan(
    OptionalInt addedNodes,
    int seedsPlaced,
    OptionalInt lowerBound,
    String reason,
    List<String> warnings) {}
