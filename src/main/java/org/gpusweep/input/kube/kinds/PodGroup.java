package org.gpusweep.input.kube.kinds;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import org.jspecify.annotations.Nullable;

/** What the gang schedulers' PodGroups have in common. */
public record PodGroup(ObjectMeta metadata, PodGroupSpec spec) implements CustomObject {
  /** The part of the spec that is read. */
  public record PodGroupSpec(@Nullable Integer minMember) {}
}
