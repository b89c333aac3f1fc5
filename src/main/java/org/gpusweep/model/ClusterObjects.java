package org.gpusweep.model;

import java.io.Serializable;

/** The Kubernetes objects, other than nodes and pods, that bear on scheduling. */
@Internal
public record ClusterObjects() implements Serializable {
  public static final ClusterObjects NONE = new ClusterObjects();

  /** The objects of both. */
  public ClusterObjects plus(ClusterObjects other) {
    return this;
  }
}
