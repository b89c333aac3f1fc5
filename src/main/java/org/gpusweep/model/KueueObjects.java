package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Kueue's objects, each kind by name.
 *
 * @param localQueues by {@code namespace/name}
 * @param topologies the node labels of the levels of each, from the widest down
 * @param held admitted workloads of which the input has no pods
 * @param controller its Configuration, or null
 */
@Internal
public record KueueObjects(
    Map<String, QueueSpec> queues,
    Map<String, QueueSpec> cohorts,
    Map<String, LocalQueue> localQueues,
    Map<String, Flavor> flavors,
    Map<String, List<String>> topologies,
    List<Admission> held,
    @Nullable Controller controller)
    implements Serializable {
  public static final KueueObjects NONE =
      new KueueObjects(Map.of(), Map.of(), Map.of(), Map.of(), Map.of(), List.of(), null);

  /** A namespace's way into a ClusterQueue. */
  public record LocalQueue(String clusterQueue, boolean stopped) implements Serializable {}

  /**
   * A kind of node.
   *
   * @param topology empty if it has none
   */
  public record Flavor(
      String name,
      Map<String, String> labels,
      List<Taint> taints,
      List<Toleration> tolerations,
      String topology)
      implements Serializable {}

  /**
   * The quota that a cluster has given to a workload.
   *
   * @param usage by flavor, then by resource
   */
  public record Admission(
      String namespace,
      String name,
      String clusterQueue,
      int priority,
      long createdMs,
      long admittedMs,
      Map<String, Map<String, Long>> usage)
      implements Serializable {}

  /** When fair sharing lets one queue evict from another. */
  public enum Strategy {
    AT_MOST_FINAL_SHARE,
    BELOW_INITIAL_SHARE
  }

  /**
   * The controller's settings.
   *
   * @param strategies none unless fair sharing is on
   * @param excluded prefixes of the resources that need no quota
   * @param ignoresUncovered whether a resource needs quota only in a queue that covers it
   */
  public record Controller(
      List<Strategy> strategies, List<String> excluded, boolean ignoresUncovered)
      implements Serializable {}

  /**
   * The parts in which one unit of a resource is counted: bytes as they are, all else in
   * thousandths.
   */
  public static int scaleOf(String resource) {
    return resource.equals("memory")
            || resource.endsWith("storage")
            || resource.startsWith("hugepages-")
        ? 1
        : 1000;
  }

  /** Whether there is anything to admit to. */
  public boolean hasQueues() {
    return !queues.isEmpty();
  }

  /** The other's objects applied over these. */
  public KueueObjects plus(KueueObjects other) {
    return new KueueObjects(
        ClusterObjects.union(other.queues, queues),
        ClusterObjects.union(other.cohorts, cohorts),
        ClusterObjects.union(other.localQueues, localQueues),
        ClusterObjects.union(other.flavors, flavors),
        ClusterObjects.union(other.topologies, topologies),
        held,
        other.controller == null ? controller : other.controller);
  }
}
