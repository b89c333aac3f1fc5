package org.gpusweep.engine.rules.scores;

import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;

/** Prefers the node that the pod leaves with least CPU and GPU, the two counting equally. */
final class BestFit extends BuiltIn {
  BestFit() {
    super("best-fit", "The node left with least CPU and GPU.", "a baseline in " + FGD_PAPER);
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    double cpuScale = (double) context.cpuScaleMilli();
    double gpuScale = context.gpuScaleMilli();
    return new ScorePlugin() {
      @Override
      public int score(PodShape pod, NodeState node) {
        double cpuLeft = (node.freeCpuMilli() - pod.scoredCpuMilli()) / cpuScale;
        double gpuLeft = (node.idleMilli() - pod.demandMilli()) / gpuScale;
        return (int) ((1 - (cpuLeft * 0.5 + gpuLeft * 0.5)) * 100);
      }

      @Override
      public boolean rescaled() {
        return true;
      }
    };
  }
}
