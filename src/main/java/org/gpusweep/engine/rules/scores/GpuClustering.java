package org.gpusweep.engine.rules.scores;

import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;

/** Keeps share pods with share pods, and whole pods with those of the same GPU count. */
final class GpuClustering extends BuiltIn {
  GpuClustering() {
    super(
        "gpu-clustering",
        "Nodes whose pods ask for GPUs in the same way.",
        "a baseline in " + FGD_PAPER);
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    int scale = context.gpuScaleMilli();
    return (ScorePlugin)
        (pod, node) ->
            pod.gpuCount() == 0 ? 0 : 25 * (scale - node.idleMilli()) / scale + likeness(pod, node);
  }

  private static int likeness(PodShape pod, NodeState node) {
    if (node.gpuPods() == 0) {
      return 25;
    }
    int alike = node.gpuPodsLike(pod);
    if (alike == 0) {
      return 0;
    }
    return alike == node.gpuPods() ? 75 : 50;
  }
}
