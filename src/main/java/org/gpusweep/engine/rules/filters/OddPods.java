package org.gpusweep.engine.rules.filters;

import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Holds back a pod of a dump that could not be read in full, as any place would be a guess. */
final class OddPods extends NamedFilter {
  OddPods() {
    super("OddPods", Turn.EARLY, Scope.FIXED);
  }

  @Override
  public @Nullable Check check(Pod pod) {
    String refusal = pod.spec().rules().control().refusal();
    return refusal.isEmpty() ? null : refuse("the pod is not valid: " + refusal);
  }

  @Override
  public @Nullable Object cacheKey(Pod pod) {
    return pod.spec().rules().control().refusal().isEmpty() ? null : true;
  }
}
