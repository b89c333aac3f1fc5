package org.gpusweep.model;

import java.io.Serializable;

/** What Kubernetes knows of a node beside its resources and labels. */
@Internal
public record NodeTraits() implements Serializable {
  public static final NodeTraits NONE = new NodeTraits();
}
