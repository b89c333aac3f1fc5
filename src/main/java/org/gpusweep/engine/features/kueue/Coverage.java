package org.gpusweep.engine.features.kueue;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.QueueSpec;
import org.jspecify.annotations.Nullable;

/** Which of a pod's requests need quota in a queue. */
final class Coverage {
  private static final String PODS = "pods";

  private final KueueObjects.@Nullable Controller controller;
  private final Set<String> gpuResources = new HashSet<>();
  private final Consumer<String> warn;

  /**
   * Resources that admitted pods use without quota, so that the controller must be ignoring them.
   */
  private final Set<String> seenFree = new HashSet<>();

  Coverage(KueueObjects kueue, List<Node> nodes, Consumer<String> warn) {
    this.warn = warn;
    controller = kueue.controller();
    nodes.forEach(node -> gpuResources.add(node.type().gpuResource()));
  }

  /** Whether its unit is a whole GPU, or whatever the nodes offer in the place of one. */
  boolean isGpu(String resource) {
    return resource.endsWith("/gpu") || gpuResources.contains(resource);
  }

  /** Learns from a pod that the cluster has admitted to that queue. */
  void admitted(Pod pod, QueueSpec queue) {
    Work.ticketOf(pod).requests().keySet().stream()
        .filter(name -> !covers(queue, name))
        .forEach(seenFree::add);
  }

  /** By resource. One that the queue does not cover keeps the pod out for ever. */
  Map<String, Long> requestsOf(Pod pod, QueueSpec queue) {
    Map<String, Long> requests =
        Routes.isOfTrace(pod)
            ? ofTrace(pod.shape(), queue)
            : new TreeMap<>(Work.ticketOf(pod).requests());
    requests.entrySet().removeIf(each -> each.getValue() == 0 || isFree(each.getKey(), pod, queue));
    if (covers(queue, PODS)) {
      requests.put(PODS, (long) KueueObjects.scaleOf(PODS));
    }
    return requests;
  }

  static boolean covers(QueueSpec queue, String resource) {
    return queue.groups().stream().anyMatch(group -> group.resources().contains(resource));
  }

  private Map<String, Long> ofTrace(PodShape shape, QueueSpec queue) {
    String gpu =
        queue.groups().stream()
            .flatMap(group -> group.resources().stream())
            .filter(this::isGpu)
            .findFirst()
            .orElse("nvidia.com/gpu");
    return new TreeMap<>(
        Map.of(
            "cpu",
            shape.cpuMilli(),
            "memory",
            shape.memoryBytes(),
            gpu,
            (long) shape.demandMilli()));
  }

  private boolean isFree(String resource, Pod pod, QueueSpec queue) {
    if (controller != null) {
      return controller.excluded().stream().anyMatch(resource::startsWith)
          || (controller.ignoresUncovered() && !covers(queue, resource));
    }
    if (covers(queue, resource)
        || isGpu(resource)
        || !(seenFree.contains(resource) || Routes.isOfTrace(pod))) {
      return false;
    }
    warn.accept(
        "Kueue: jobs ask for resources that their queues do not cover, such as CPU. By default Kueue would never admit them,"
            + " but such jobs have run, so those resources are taken to need no quota; add Kueue's Configuration to the input to settle it");
    return true;
  }
}
