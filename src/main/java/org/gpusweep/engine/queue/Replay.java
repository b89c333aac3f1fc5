package org.gpusweep.engine.queue;

import java.util.function.IntPredicate;
import org.gpusweep.engine.scenario.TimedArrivals;

/**
 * A replay with a clock, as it is about to start.
 *
 * @param couldEverFit whether the pod of an origin could be bound on the cluster as it now is
 */
public record Replay(TimedArrivals arrivals, IntPredicate couldEverFit) {}
