package org.gpusweep.engine.queue;

import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * One arrival. It runs in a pod that is created for it, or in one that its pool kept idle.
 *
 * @param index its place among the run's arrivals
 * @param suffix the number in the name of a stream's copy; -1 for a pod of the workload itself
 * @param durationMs or {@link Durations#ENDLESS}
 * @param counted false during the warm-up
 */
record Job(
    Template template,
    int index,
    int suffix,
    long arrivalMs,
    long durationMs,
    boolean counted,
    @Nullable Group gang) {

  Pod pod() {
    return suffix < 0 ? template.pod() : template.named(suffixed(template.pod().name()));
  }

  String gangName() {
    String name = template.gangName();
    return name.isEmpty() || suffix < 0 ? name : suffixed(name);
  }

  private String suffixed(String name) {
    return name + "-tuned-" + suffix;
  }
}
