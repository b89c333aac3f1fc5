package org.gpusweep.input.kube;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import org.jspecify.annotations.Nullable;

/** What the gang schedulers' PodGroups have in common. fabric8's core has no model of them. */
final class PodGroup {
  @JsonProperty("metadata")
  @Nullable ObjectMeta metadata;

  @JsonProperty("spec")
  @Nullable Spec spec;

  /** The part of the spec that is read. */
  static final class Spec {
    @JsonProperty("minMember")
    @Nullable Integer minMember;
  }
}
