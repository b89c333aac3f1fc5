package org.gpusweep.model;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;

/**
 * Nodes, and the pods already on them.
 *
 * @param nodes sorted by name
 * @param residents sorted by name; each is pinned to one of the nodes
 * @param warnings what the input holds that could change an answer but is not modelled
 */
@Internal
public record Cluster(
    List<Node> nodes, List<Pod> residents, ClusterObjects objects, List<String> warnings)
    implements Serializable {

  public Cluster {
    nodes = nodes.stream().sorted(Comparator.comparing(Node::name, Names::compare)).toList();
    residents = residents.stream().sorted(Pod.BY_NAME).toList();
    warnings = List.copyOf(warnings);
  }

  public static Cluster of(List<Node> nodes) {
    return new Cluster(nodes, List.of(), ClusterObjects.NONE, List.of());
  }

  /**
   * Whether it was read from Kubernetes objects, as a trace's nodes name no GPU resource and take
   * any number of pods.
   */
  public boolean isKubernetes() {
    return nodes.stream()
        .map(Node::type)
        .anyMatch(type -> type.maxPods() < Integer.MAX_VALUE || !type.gpuResource().isEmpty());
  }

  /** The GPU milli of all nodes. */
  public long capacityMilli() {
    long capacity = 0;
    for (Node node : nodes) {
      capacity += node.type().capacityMilli();
    }
    return capacity;
  }
}
