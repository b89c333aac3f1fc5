package org.gpusweep.engine.advice;

import org.gpusweep.model.Pod;

/** A pod that needs a place from one time until just before another. */
record Demand(Pod pod, long fromMs, long untilMs) {
  static final long END = Long.MAX_VALUE;
}
