package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/** Pods to place, and the Kubernetes objects that came with them. */
@Internal
public final class Workload implements Serializable {
  private static final long serialVersionUID = 1;

  private final List<Pod> asListed;
  private final List<Pod> byName;
  private final ClusterObjects objects;
  private final List<String> warnings;

  public Workload(List<Pod> pods, ClusterObjects objects, List<String> warnings) {
    this.asListed = List.copyOf(pods);
    this.byName = pods.stream().sorted(Pod.BY_NAME).toList();
    this.objects = objects;
    this.warnings = List.copyOf(warnings);
  }

  public static Workload of(List<Pod> pods) {
    return new Workload(pods, ClusterObjects.NONE, List.of());
  }

  /** The pods, sorted by name. */
  public List<Pod> pods() {
    return byName;
  }

  /** The pods in the order of the input. */
  public List<Pod> asListed() {
    return asListed;
  }

  public ClusterObjects objects() {
    return objects;
  }

  /** What the input holds that could change an answer but is not modelled. */
  public List<String> warnings() {
    return warnings;
  }
}
