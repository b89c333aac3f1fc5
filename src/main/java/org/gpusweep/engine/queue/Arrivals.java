package org.gpusweep.engine.queue;

/** The jobs of a run, in order of time. They never depend on the policy. */
interface Arrivals {
  /** When the next job arrives, or {@link Clock#NEVER}. */
  long nextMs();

  Job take();

  /** About how long the run will be, from the inputs and settings alone. */
  double expectedSpanMs();
}
