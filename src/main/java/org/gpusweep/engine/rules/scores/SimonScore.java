package org.gpusweep.engine.rules.scores;

import java.util.Map;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;

/**
 * Prefers the node on which the pod's dominant request weighs most. It looks at a node's size and
 * not at its load, so small nodes fill first.
 *
 * <p>As in simon, only what containers request counts. GPUs that come from an annotation or a CSV
 * column do not.
 */
final class SimonScore extends BuiltIn {
  SimonScore() {
    super(
        "simon",
        "The node that is smallest for the pod's dominant request.",
        "the simulator of " + FGD_PAPER);
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    return new ScorePlugin() {
      @Override
      public int score(PodShape pod, NodeState node) {
        return dominantShare(pod, node.type());
      }

      @Override
      public boolean rescaled() {
        return true;
      }
    };
  }

  private static int dominantShare(PodShape pod, NodeType node) {
    int gpus = pod.gpuResource().isEmpty() || pod.isShare() ? 0 : pod.gpuCount();
    if (pod.cpuMilli() == 0 && pod.memoryBytes() == 0 && gpus == 0 && pod.counters().isEmpty()) {
      return 100;
    }
    double largest = share(pod.cpuMilli(), node.cpuMilli());
    largest = Math.max(largest, share(pod.memoryBytes(), node.memoryBytes()));
    largest = Math.max(largest, share(gpus, node.gpuCount()));
    for (Map.Entry<String, Long> request : pod.counters().entrySet()) {
      long offered = node.counters().getOrDefault(request.getKey(), 0L);
      largest = Math.max(largest, share(request.getValue(), offered));
    }
    // A pod that leaves a node a few bytes would score in the trillions.
    return (int) Math.min(Integer.MAX_VALUE, Math.round(100 * largest));
  }

  private static double share(long request, long allocatable) {
    if (request == allocatable) {
      return request == 0 ? 0 : 1;
    }
    return (double) request / (allocatable - request);
  }
}
