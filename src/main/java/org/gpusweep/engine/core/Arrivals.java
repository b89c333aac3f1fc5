package org.gpusweep.engine.core;

/** Who comes when. It never depends on the policy. */
public interface Arrivals {
  /** When the next one is due, or {@link Clock#NEVER}. */
  long nextMs();

  void deliverNext(Run run);

  /** Whether the time that now passes belongs in the run's means. */
  default boolean isMeasured() {
    return true;
  }
}
