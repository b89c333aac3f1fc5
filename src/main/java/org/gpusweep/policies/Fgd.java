package org.gpusweep.policies;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.List;
import org.gpusweep.fragmentation.Fragmentation;
import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.fragmentation.TypicalPod;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;

/**
 * Fragmentation gradient descent: prefers the node whose fragmentation the pod raises least.
 *
 * <p>Scores come from the fast form of the measure. Where that lands so near a step of the score
 * that the last bit could matter, the measure is computed again with the paper's order of sums.
 */
final class Fgd extends BuiltIn {
  Fgd() {
    super("fgd", "The node whose fragmentation grows least.", FGD_PAPER);
  }

  @Override
  public String defaultDevice(Options options) {
    return name();
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    return new Scorer(new Fragmentation(context.typicalPods()));
  }

  private record Scorer(Fragmentation fragmentation) implements ScorePlugin {

    @Override
    @SuppressWarnings("ReferenceEquality") // One table means the very same sums.
    public int score(PodShape pod, NodeState node) {
      if (node.idleMilli() == 0) {
        return 50;
      }
      Fragmentation.Table now = fragmentation.table(node.type(), node.freeCpuMilli());
      Fragmentation.Table next = fragmentation.table(node.type(), cpuAfter(pod, node));
      if (now == next && pod.gpuCount() == 0) {
        return 50;
      }
      double gain = now == next ? 0 : now.of(node) - next.of(node);
      if (!pod.isShare()) {
        int free = node.freeGpus();
        gain += next.ofFreeGpus(free) - next.ofFreeGpus(free - pod.gpuCount());
        int score = Sigmoid.ofEstimate(gain);
        return score != Sigmoid.UNSURE
            ? score
            : exactly(pod, node, node.lowestFreeDevices(pod.gpuCount()));
      }
      double best = Double.NEGATIVE_INFINITY;
      for (int device = 0; device < node.gpuCount(); device++) {
        int free = node.freeMilli(device);
        if (free >= pod.gpuMilli()) {
          double onDevice = deviceGain(next, pod, node, free);
          best = onDevice > best ? onDevice : best;
        }
      }
      int score = Sigmoid.ofEstimate(gain + best);
      return score != Sigmoid.UNSURE ? score : exactly(pod, node, device(pod, node));
    }

    @Override
    public int device(PodShape pod, NodeState node) {
      Fragmentation.Table next = fragmentation.table(node.type(), cpuAfter(pod, node));
      double gain = fragmentation.of(node) - next.of(node);
      int best = -1;
      int bestScore = -1;
      for (int device = 0; device < node.gpuCount(); device++) {
        int free = node.freeMilli(device);
        if (free >= pod.gpuMilli() && (best < 0 || free != node.freeMilli(best))) {
          int score = Sigmoid.ofEstimate(gain + deviceGain(next, pod, node, free));
          score = score != Sigmoid.UNSURE ? score : exactly(pod, node, device);
          if (score > bestScore) {
            best = device;
            bestScore = score;
          }
        }
      }
      return best;
    }

    /** The fall in fragmentation when a share pod takes a device with this much free. */
    private static double deviceGain(
        Fragmentation.Table table, PodShape pod, NodeState node, int free) {
      double before =
          free < WHOLE_GPU
              ? table.ofPartlyUsed(free)
              : table.ofFreeGpus(node.freeGpus()) - table.ofFreeGpus(node.freeGpus() - 1);
      return before - table.ofPartlyUsed(free - pod.gpuMilli());
    }

    private int exactly(PodShape pod, NodeState node, int... devices) {
      List<TypicalPod> typical = fragmentation.typicalPods();
      NodeState after = node.with(pod, devices);
      return Sigmoid.of(
          FragmentationClasses.of(typical, node).fragmentedMilli()
              - FragmentationClasses.of(typical, after, cpuAfter(pod, node)).fragmentedMilli());
    }

    private static long cpuAfter(PodShape pod, NodeState node) {
      return node.freeCpuMilli() - pod.scoredCpuMilli();
    }
  }
}
