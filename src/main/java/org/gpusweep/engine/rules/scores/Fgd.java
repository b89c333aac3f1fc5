package org.gpusweep.engine.rules.scores;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import org.gpusweep.engine.scheduler.Estimated;
import org.gpusweep.fragmentation.Fragmentation;
import org.gpusweep.fragmentation.LossTable;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;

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
    Fragmentation fragmentation = new Fragmentation(context.typicalPods());
    return new Scorer(fragmentation, new ExactSums(fragmentation));
  }

  private record Scorer(Fragmentation fragmentation, ExactSums exact) implements Estimated {
    private static final int NO_CHANGE = 50;

    @Override
    public int score(PodShape pod, NodeState node) {
      int estimate = estimate(pod, node);
      if (Sigmoid.isSure(estimate)) {
        return estimate;
      }
      int[] devices =
          pod.isShare() ? new int[] {device(pod, node)} : node.lowestFreeDevices(pod.gpuCount());
      return exactly(pod, node, devices);
    }

    @Override
    public int atMost(PodShape pod, NodeState node) {
      return Sigmoid.atMost(estimate(pod, node));
    }

    private int estimate(PodShape pod, NodeState node) {
      if (node.idleMilli() == 0) {
        return NO_CHANGE;
      }
      LossTable now = fragmentation.table(node.type(), node.freeCpuMilli());
      LossTable next = fragmentation.table(node.type(), cpuAfter(pod, node));
      if (now == next && pod.gpuCount() == 0) {
        // One table means the very same sums before and after.
        return NO_CHANGE;
      }
      double gain = now == next ? 0 : now.of(node) - next.of(node);
      return Sigmoid.ofEstimate(
          gain
              + (pod.isShare()
                  ? bestDeviceGain(next, pod, node)
                  : next.gainOnFreeGpus(node.freeGpus(), pod.gpuCount())));
    }

    @Override
    public int device(PodShape pod, NodeState node) {
      LossTable next = fragmentation.table(node.type(), cpuAfter(pod, node));
      double gain = fragmentation.of(node) - next.of(node);
      int best = -1;
      int bestScore = -1;
      for (int device = 0; device < node.gpuCount(); device++) {
        int free = node.freeMilli(device);
        if (free >= pod.gpuMilli() && (best < 0 || free != node.freeMilli(best))) {
          int score = Sigmoid.ofEstimate(gain + next.gainOnDevice(node, free, pod.gpuMilli()));
          score = Sigmoid.isSure(score) ? score : exactly(pod, node, device);
          if (score > bestScore) {
            best = device;
            bestScore = score;
          }
        }
      }
      return best;
    }

    private static double bestDeviceGain(LossTable table, PodShape pod, NodeState node) {
      int share = pod.gpuMilli();
      double best =
          node.freeGpus() > 0
              ? table.gainOnDevice(node, WHOLE_GPU, share)
              : Double.NEGATIVE_INFINITY;
      for (int i = 0; i < node.partlyUsedGpus(); i++) {
        int free = node.partlyUsedFreeMilli(i);
        if (free >= share) {
          best = Math.max(best, table.gainOnDevice(node, free, share));
        }
      }
      return best;
    }

    private int exactly(PodShape pod, NodeState node, int... devices) {
      double before = exact.of(node, node.freeCpuMilli());
      return Sigmoid.of(before - exact.of(node.with(pod, devices), cpuAfter(pod, node)));
    }

    private static long cpuAfter(PodShape pod, NodeState node) {
      return node.freeCpuMilli() - pod.scoredCpuMilli();
    }
  }
}
