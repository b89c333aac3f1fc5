package org.gpusweep.engine.rules.scores;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.fragmentation.TypicalPod;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;

/**
 * The pods of several GPUs, each weighted by how much the room for it is worth keeping.
 *
 * <p>FGD weighs a pod by how often it comes, which is seldom for a large one. Here, pods that fit
 * the same kinds of node form a group. Its load is the part of those nodes that it would take in a
 * full cluster, and its pods share the square of that by their demand. So a rare pod counts for
 * much if only a few nodes can hold it.
 */
final class LargePods {
  private LargePods() {}

  /** The probability of each is its weight, and they need not add up to 1. */
  static List<TypicalPod> of(Map<PodShape, Integer> mix, List<Node> nodes) {
    Map<NodeType, Double> capacities = new LinkedHashMap<>();
    for (Node node : nodes) {
      capacities.merge(node.type(), (double) node.type().capacityMilli(), Double::sum);
    }
    List<NodeType> types = List.copyOf(capacities.keySet());
    double[] supply = capacities.values().stream().mapToDouble(milli -> milli).toArray();
    double capacity = capacities.values().stream().mapToDouble(milli -> milli).sum();
    double allDemand = 0;
    Map<BitSet, Map<PodShape, Double>> groups = new LinkedHashMap<>();
    for (Map.Entry<PodShape, Integer> entry : mix.entrySet()) {
      PodShape pod = entry.getKey();
      double milli = (double) entry.getValue() * pod.demandMilli();
      allDemand += milli;
      if (pod.gpuCount() > 1) {
        groups
            .computeIfAbsent(hostsOf(pod, types), first -> new LinkedHashMap<>())
            .merge(typical(pod), milli, Double::sum);
      }
    }
    groups.remove(new BitSet());
    List<TypicalPod> weighted = new ArrayList<>();
    for (Map.Entry<BitSet, Map<PodShape, Double>> group : groups.entrySet()) {
      double demand = group.getValue().values().stream().mapToDouble(milli -> milli).sum();
      double room = group.getKey().stream().mapToDouble(type -> supply[type]).sum();
      double load = Math.min(1, demand / allDemand * capacity / room);
      group
          .getValue()
          .forEach((pod, milli) -> weighted.add(new TypicalPod(pod, milli / demand * load * load)));
    }
    return weighted;
  }

  private static BitSet hostsOf(PodShape pod, List<NodeType> types) {
    BitSet hosts = new BitSet();
    for (int i = 0; i < types.size(); i++) {
      NodeType type = types.get(i);
      hosts.set(
          i,
          pod.gpuCount() <= type.gpuCount()
              && pod.cpuMilli() <= type.cpuMilli()
              && pod.memoryBytes() <= type.memoryBytes()
              && pod.accepts(type));
    }
    return hosts;
  }

  private static PodShape typical(PodShape pod) {
    return PodShape.builder(pod.cpuMilli(), 0)
        .gpus(pod.gpuCount(), WHOLE_GPU)
        .gpuSpec(pod.gpuSpec())
        .gpuResource(pod.gpuResource())
        .build();
  }
}
