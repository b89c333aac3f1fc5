package org.gpusweep.engine.core;

import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;

/**
 * A pod's work, as it arrives. It runs in a pod that is made for it, or in one that was kept idle.
 *
 * @param origin the index of the original among the pods that a timed replay draws on; otherwise -1
 * @param index its place among the run's arrivals
 * @param suffix the number in the name of a stream's copy; -1 for the original itself
 * @param durationMs or {@link #ENDLESS}
 * @param counted false during the warm-up
 */
public record Arrival(
    Pod original,
    int origin,
    int index,
    int suffix,
    long timeMs,
    long durationMs,
    boolean counted) {
  /** The duration of a pod that runs to the end. */
  public static final long ENDLESS = -1;

  /** A pod that takes no time to start, and stays until something stops it. */
  public static Arrival untimed(Pod pod) {
    return new Arrival(pod, -1, 0, -1, 0, ENDLESS, false);
  }

  public Pod pod() {
    return suffix < 0 ? original : renamed(original, suffixed(original.name()));
  }

  /** Empty for a pod in no gang. */
  public String gangName() {
    String name = original.spec().gang().name();
    return name.isEmpty() ? name : suffixed(name);
  }

  static Pod renamed(Pod pod, String name) {
    return new Pod(name, pod.shape(), pod.spec(), PodTimes.NONE, pod.pin());
  }

  private String suffixed(String name) {
    return suffix < 0 ? name : name + "-tuned-" + suffix;
  }
}
