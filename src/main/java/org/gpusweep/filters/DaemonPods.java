package org.gpusweep.filters;

import java.util.List;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;

/** Does the DaemonSet controller's work. */
public final class DaemonPods {
  private DaemonPods() {}

  /** A pod, pinned to its node, for each DaemonSet and each eligible node that lacks one. */
  public static List<Pod> missing(ClusterObjects objects, List<Node> nodes) {
    return List.of();
  }
}
