package org.gpusweep.engine.rules.scores;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.List;
import java.util.Locale;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;

/**
 * Prefers the smallest dot product of the node's free resources and the pod's request. The options
 * say how a node's devices become vector entries, and what the entries are divided by.
 */
final class DotProduct extends BuiltIn {
  private static final Option.Choice DIMENSIONS =
      new Option.Choice(
          "dimensions",
          List.of("merge", "share", "divide", "extend"),
          "how a node's devices become vector entries");
  private static final Option.Choice NORM =
      new Option.Choice(
          "norm", List.of("max", "node", "pod"), "whose size the entries are divided by");

  private enum Dimensions {
    MERGE,
    SHARE,
    DIVIDE,
    EXTEND
  }

  private enum Norm {
    MAX,
    NODE,
    POD
  }

  DotProduct() {
    super(
        "dot-product",
        "The smallest dot product of free and requested resources.",
        "a baseline in " + FGD_PAPER);
  }

  @Override
  public List<Option> options() {
    return List.of(DIMENSIONS, NORM);
  }

  @Override
  public String defaultDevice(Options options) {
    return options.get(DIMENSIONS).equals("merge") ? "best" : name();
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    return new Scorer(
        Dimensions.valueOf(options.get(DIMENSIONS).toUpperCase(Locale.ROOT)),
        Norm.valueOf(options.get(NORM).toUpperCase(Locale.ROOT)),
        context.cpuScaleMilli(),
        context.gpuScaleMilli());
  }

  private record Scorer(Dimensions dimensions, Norm norm, long cpuScale, int gpuScale)
      implements ScorePlugin {

    @Override
    public int score(PodShape pod, NodeState node) {
      if (dimensions == Dimensions.MERGE) {
        return (int) (100 * value(pod, node, node.idleMilli()));
      }
      int pair = bestPair(pod, node);
      return pair < 0 ? 0 : (int) (100 * value(pod, node, gpuEntry(node, pair)));
    }

    @Override
    public int device(PodShape pod, NodeState node) {
      int pair = dimensions == Dimensions.MERGE ? -1 : bestPair(pod, node);
      if (pair == node.gpuCount()) {
        return node.fullestDeviceWith(WHOLE_GPU);
      }
      return pair < 0 ? node.fullestDeviceWith(pod.gpuMilli()) : pair;
    }

    /** The first best pair: a used device, or one past the last for all free ones; else -1. */
    private int bestPair(PodShape pod, NodeState node) {
      int best = -1;
      double bestValue = Double.NEGATIVE_INFINITY;
      for (int pair = 0; pair <= node.gpuCount(); pair++) {
        int entry = gpuEntry(node, pair);
        boolean isEntry = pair == node.gpuCount() || entry < WHOLE_GPU;
        boolean leftOut = dimensions == Dimensions.EXTEND && entry == 0;
        if (isEntry && !leftOut && entry >= pod.demandMilli()) {
          double value = value(pod, node, entry);
          // A value that is not a number loses every comparison.
          if (value > bestValue) {
            best = pair;
            bestValue = value;
          }
        }
      }
      return best;
    }

    private static int gpuEntry(NodeState node, int pair) {
      return pair == node.gpuCount() ? node.freeGpus() * WHOLE_GPU : node.freeMilli(pair);
    }

    private double value(PodShape pod, NodeState node, int gpuEntry) {
      double cpuEntry = (double) node.freeCpuMilli();
      if (dimensions == Dimensions.DIVIDE) {
        cpuEntry = cpuEntry * gpuEntry / node.idleMilli();
      }
      long cpuDivisor =
          switch (norm) {
            case MAX -> cpuScale;
            case NODE -> node.type().cpuMilli();
            case POD -> pod.scoredCpuMilli();
          };
      long gpuDivisor =
          switch (norm) {
            case MAX -> gpuScale;
            case NODE -> node.type().capacityMilli();
            case POD -> pod.demandMilli();
          };
      double dot =
          product(cpuEntry, (double) pod.scoredCpuMilli(), cpuDivisor)
              + product(gpuEntry, pod.demandMilli(), gpuDivisor);
      double x = dimensions == Dimensions.EXTEND ? dot / extendedLength(node) : dot / 2;
      return 1 - (norm == Norm.POD ? StrictMath.tanh(x / 10) : x);
    }

    private static double product(double nodeEntry, double podEntry, long divisor) {
      return divisor == 0 ? 0 : (nodeEntry / divisor) * (podEntry / divisor);
    }

    private static int extendedLength(NodeState node) {
      int length = node.freeGpus() > 0 ? 2 : 1;
      for (int device = 0; device < node.gpuCount(); device++) {
        length += node.freeMilli(device) % WHOLE_GPU == 0 ? 0 : 1;
      }
      return length;
    }
  }
}
