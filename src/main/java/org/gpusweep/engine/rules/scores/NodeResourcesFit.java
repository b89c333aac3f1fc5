package org.gpusweep.engine.rules.scores;

import java.util.List;
import org.gpusweep.model.NodeType;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;

/** The weighted mean share of a node's resources that is free, or used, once it has the pod. */
final class NodeResourcesFit extends BuiltIn {
  static final Option.Choice STRATEGY =
      new Option.Choice(
          "strategy",
          List.of("least-allocated", "most-allocated"),
          "Whether the emptiest or the fullest node wins.");
  static final Option.Numeric GPU_WEIGHT = weight("gpu", 0, "GPUs, for pods that ask for one");
  private static final Option.Numeric CPU_WEIGHT = weight("cpu", 1, "CPU");
  private static final Option.Numeric MEMORY_WEIGHT = weight("memory", 1, "memory");

  NodeResourcesFit() {
    super(
        "node-resources-fit",
        "The node with the most, or the least, of its resources left.",
        KubePolicies.source("NodeResourcesFit"));
  }

  @Override
  public List<Option> options() {
    return List.of(STRATEGY, CPU_WEIGHT, MEMORY_WEIGHT, GPU_WEIGHT);
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    boolean most = options.get(STRATEGY).equals("most-allocated");
    double cpuWeight = options.get(CPU_WEIGHT);
    double memoryWeight = options.get(MEMORY_WEIGHT);
    double gpuWeight = options.get(GPU_WEIGHT);
    return (ScorePlugin)
        (pod, node) -> {
          NodeType type = node.type();
          double sum = 0;
          double weights = 0;
          if (type.cpuMilli() > 0) {
            long used = node.scoredCpuMilli() + pod.scoredCpuMilli();
            sum += cpuWeight * percent(most, used, type.cpuMilli());
            weights += cpuWeight;
          }
          if (type.memoryBytes() > 0) {
            long used = node.scoredMemoryBytes() + pod.scoredMemoryBytes();
            sum += memoryWeight * percent(most, used, type.memoryBytes());
            weights += memoryWeight;
          }
          // To kube-scheduler, a claimed GPU is no resource of the node.
          if (gpuWeight > 0 && pod.gpuCount() > 0 && !pod.claimsGpus()) {
            long used = (long) type.capacityMilli() - node.idleMilli() + pod.demandMilli();
            sum += gpuWeight * percent(most, used, type.capacityMilli());
            weights += gpuWeight;
          }
          return weights == 0 ? 0 : (int) (sum / weights);
        };
  }

  /** The whole percent that is used, or else free. */
  private static int percent(boolean ofUsed, long used, long capacity) {
    long held = Math.min(used, capacity);
    return (int) ((ofUsed ? held : capacity - held) * 100 / capacity);
  }

  private static Option.Numeric weight(String resource, int byDefault, String what) {
    return new Option.Numeric(
        resource + "-weight", byDefault, 0, 100, "The weight of " + what + " in the mean.");
  }
}
