package org.gpusweep.engine.rules.scores;

import java.util.List;
import org.gpusweep.model.NodeType;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;

/** Prefers the node whose resources the pod leaves most evenly used, by standard deviation. */
final class BalancedAllocation extends BuiltIn {
  private static final Option.Choice RESOURCES =
      new Option.Choice(
          "resources",
          List.of("cpu-memory", "cpu-memory-gpu"),
          "What is to be even. GPUs count only for pods that ask for one.");

  BalancedAllocation() {
    super(
        "balanced-allocation",
        "The node whose CPU and memory end up most evenly used.",
        KubePolicies.source("NodeResourcesBalancedAllocation"));
  }

  @Override
  public List<Option> options() {
    return List.of(RESOURCES);
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    boolean withGpus = options.get(RESOURCES).endsWith("gpu");
    double[] shares = new double[3];
    return (ScorePlugin)
        (pod, node) -> {
          boolean gpus = withGpus && pod.gpuCount() > 0;
          if (pod.cpuMilli() == 0 && pod.memoryBytes() == 0 && !gpus) {
            // Such pods change no balance, and would all pile onto one node.
            return 0;
          }
          NodeType type = node.type();
          int count = 0;
          if (type.cpuMilli() > 0) {
            shares[count++] = share(node.usedCpuMilli() + pod.cpuMilli(), type.cpuMilli());
          }
          if (type.memoryBytes() > 0) {
            shares[count++] = share(node.usedMemoryBytes() + pod.memoryBytes(), type.memoryBytes());
          }
          if (gpus) {
            int used = type.capacityMilli() - node.idleMilli() + pod.demandMilli();
            shares[count++] = share(used, type.capacityMilli());
          }
          return (int) ((1 - deviation(shares, count)) * 100);
        };
  }

  private static double share(long used, long capacity) {
    return used >= capacity ? 1 : (double) used / capacity;
  }

  private static double deviation(double[] shares, int count) {
    if (count < 3) {
      return count == 2 ? Math.abs((shares[0] - shares[1]) / 2) : 0;
    }
    double mean = (shares[0] + shares[1] + shares[2]) / 3;
    double squares = 0;
    for (double share : shares) {
      squares += (share - mean) * (share - mean);
    }
    return Math.sqrt(squares / 3);
  }
}
