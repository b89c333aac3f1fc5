package org.gpusweep.engine.rules.scores;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;

/** Prefers a partly used device, then a free device on a used node, then an unused node. */
final class GpuPacking extends BuiltIn {
  GpuPacking() {
    super("gpu-packing", "Used GPUs first, then used nodes.", "a baseline in " + FGD_PAPER);
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    return (ScorePlugin) GpuPacking::score;
  }

  private static int score(PodShape pod, NodeState node) {
    if (pod.gpuCount() == 0) {
      return 0;
    }
    if (node.freeGpus() == node.gpuCount()) {
      return Math.max(33 - node.freeGpus(), node.freeGpus());
    }
    int free = pod.isShare() ? node.freeMilli(node.fullestDeviceWith(pod.gpuMilli())) : WHOLE_GPU;
    return free == WHOLE_GPU
        ? Math.max(50 - pod.gpuCount(), 33)
        : Math.max(100 - free * 100 / WHOLE_GPU / 10, 50);
  }
}
