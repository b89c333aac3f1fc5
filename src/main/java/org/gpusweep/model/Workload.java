package org.gpusweep.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Pods to place, and the Kubernetes objects that came with them. */
@Internal
public final class Workload implements Serializable {
  private static final long serialVersionUID = 1;

  private final List<Pod> asListed;
  private final List<Pod> byName;
  private final ClusterObjects objects;
  private final List<String> warnings;
  private final List<UnmadePods> unmade;
  private final Priorities priorities;

  public Workload(List<Pod> pods, ClusterObjects objects, List<String> warnings) {
    this(pods, objects, warnings, List.of());
  }

  public Workload(
      List<Pod> pods, ClusterObjects objects, List<String> warnings, List<UnmadePods> unmade) {
    this.unmade = List.copyOf(unmade);
    this.asListed = List.copyOf(pods);
    this.byName = pods.stream().sorted(Pod.BY_NAME).toList();
    priorities = Priorities.of(pods);
    this.objects = objects;
    this.warnings = List.copyOf(warnings);
  }

  public static Workload of(List<Pod> pods) {
    return new Workload(pods, ClusterObjects.NONE, List.of());
  }

  /** This workload, with those DaemonSet and static pods of the other that it lacks. */
  public Workload withNodePodsOf(Workload other) {
    Set<Pod> more = new TreeSet<>(Pod.BY_NAME);
    for (Pod pod : other.byName) {
      if (!pod.isOrdinary()) {
        more.add(pod);
      }
    }
    if (more.isEmpty()) {
      return this;
    }
    asListed.forEach(more::remove);
    List<Pod> all = new ArrayList<>(more);
    all.addAll(asListed);
    return new Workload(all, objects, warnings, unmade);
  }

  /** The pods, sorted by name. */
  public List<Pod> pods() {
    return byName;
  }

  /** The pods in the order of the input. */
  public List<Pod> asListed() {
    return asListed;
  }

  /** The pods that do not exist yet, and so are not among {@link #pods}. */
  public List<UnmadePods> unmade() {
    return unmade;
  }

  public Priorities priorities() {
    return priorities;
  }

  public ClusterObjects objects() {
    return objects;
  }

  /** What the input holds that could change an answer but is not modelled. */
  public List<String> warnings() {
    return warnings;
  }
}
