package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.gpusweep.engine.core.Scenario;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** Turns the limits on tasks and volumes per node into resources, which the scheduler caches. */
final class NodeLimits {
  private static final String VOLUMES = "attachable-volumes";

  private NodeLimits() {}

  static Scenario apply(QueueSettings settings, Scenario scenario) {
    int maxTasks = settings.agent().maxTasks();
    int maxVolumes = settings.startup().volumes().attachLimit();
    if (maxTasks == QueueSettings.UNLIMITED && maxVolumes == QueueSettings.UNLIMITED) {
      return scenario;
    }
    UnaryOperator<List<Pod>> counted =
        pods ->
            maxVolumes == QueueSettings.UNLIMITED
                ? pods
                : withVolumes(pods, settings.startup().csvPods());
    return new Scenario(
        scenario.nodes().stream().map(node -> limited(node, maxTasks, maxVolumes)).toList(),
        counted.apply(scenario.residents()),
        counted.apply(scenario.daemons()),
        counted.apply(scenario.arrivals()),
        scenario.originals(),
        scenario.baseCapacityMilli(),
        scenario.fixedMilli());
  }

  private static Node limited(Node node, int maxTasks, int maxVolumes) {
    NodeType type = node.type();
    NodeType limited =
        new NodeType(
            type.cpuMilli(),
            type.memoryBytes(),
            type.gpuCount(),
            type.gpuModel(),
            type.gpuResource(),
            Math.min(type.maxPods(), maxTasks),
            maxVolumes == QueueSettings.UNLIMITED
                ? type.counters()
                : plusVolumes(type.counters(), maxVolumes));
    return new Node(node.name(), limited, node.labels(), node.traits());
  }

  private static List<Pod> withVolumes(List<Pod> pods, StartupSettings.CsvPods csv) {
    List<Pod> all = new ArrayList<>(pods.size());
    for (Pod pod : pods) {
      int volumes = Needs.volumesOf(pod, csv);
      PodShape shape = pod.shape();
      if (volumes > 0) {
        shape = shape.toBuilder().counters(plusVolumes(shape.counters(), volumes)).build();
      }
      all.add(new Pod(pod.name(), shape, pod.spec(), pod.times(), pod.pin()));
    }
    return all;
  }

  private static Map<String, Long> plusVolumes(Map<String, Long> counters, long volumes) {
    Map<String, Long> more = new HashMap<>(counters);
    more.put(VOLUMES, volumes);
    return more;
  }
}
