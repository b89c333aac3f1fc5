package org.gpusweep.engine.rules.filters;

import java.util.List;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Holds back a pod that has a scheduling gate. Nothing in a run lifts one. */
final class SchedulingGates extends NamedFilter {
  SchedulingGates() {
    super("SchedulingGates", Turn.EARLY, Scope.FIXED);
  }

  @Override
  public @Nullable Check check(Pod pod) {
    List<String> gates = pod.spec().rules().gates();
    return gates.isEmpty()
        ? null
        : refuse("waiting for scheduling gates: [" + String.join(" ", gates) + "]");
  }

  @Override
  public @Nullable Object cacheKey(Pod pod) {
    return pod.spec().rules().gates().isEmpty() ? null : true;
  }
}
