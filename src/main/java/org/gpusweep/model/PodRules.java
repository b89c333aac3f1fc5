package org.gpusweep.model;

import java.io.Serializable;

/** A pod's Kubernetes scheduling rules, beside its requests. */
@Internal
public record PodRules() implements Serializable {
  public static final PodRules NONE = new PodRules();

  /** These rules without a selector that names one node. */
  public PodRules unpinned() {
    return this;
  }
}
