package org.gpusweep.engine.features.autoscale;

import java.util.BitSet;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;

/** Scores the ways to grow, of which the lowest wins. */
enum Expander {
  /** The unused shares of the new nodes' CPU and memory. GPUs play no part. */
  LEAST_WASTE,
  /** What the nodes cost for each unit of what their pods are worth. */
  PRICE,
  MOST_PODS;

  // Cluster Autoscaler has pods priced by the cloud provider. These are its rates for Google's.
  private static final double PER_CORE = 0.033174;
  private static final double PER_GIB = 0.004446;
  private static final double PER_GPU = 0.7;
  private static final double SMALL_POD = 0.5 * PER_CORE + 500 / 1024.0 * PER_GIB;
  private static final double GPU_UNFITNESS = 1000;

  /** A cluster of up to so many nodes prefers 1, 2, 4, 8 and 16 cores, and a larger one 32. */
  private static final List<Integer> SIZES = List.of(2, 6, 20, 60, 200);

  /** New nodes of one group, and the pods that they would take. */
  record Option(Group group, BitSet nodes, List<PodShape> pods) {
    private double sum(ToDoubleFunction<PodShape> amount) {
      double sum = 0;
      for (PodShape pod : pods) {
        sum += amount.applyAsDouble(pod);
      }
      return sum;
    }

    private double waste(long offered, ToDoubleFunction<PodShape> asked) {
      return offered == 0 ? 0 : 1 - sum(asked) / ((double) offered * nodes.cardinality());
    }
  }

  double score(Option option, int clusterSize) {
    NodeType type = option.group.template().type();
    return switch (this) {
      case LEAST_WASTE ->
          option.waste(type.cpuMilli(), pod -> (double) pod.cpuMilli())
              + option.waste(type.memoryBytes(), pod -> (double) pod.memoryBytes());
      case MOST_PODS -> -option.pods.size();
      case PRICE -> {
        int count = option.nodes.cardinality();
        yield unfitness(type, count, clusterSize)
            * (option.group.price() * count + SMALL_POD)
            / (option.sum(Expander::worth) + SMALL_POD);
      }
    };
  }

  private static double worth(PodShape pod) {
    return pod.cpuMilli() / 1000.0 * PER_CORE
        + (double) pod.memoryBytes() / (1 << 30) * PER_GIB
        + pod.physicalGpus() * PER_GPU;
  }

  /** How far the node is from the preferred size. That counts less, the more are bought. */
  private static double unfitness(NodeType type, int count, int clusterSize) {
    if (type.gpuCount() > 0) {
      return GPU_UNFITNESS;
    }
    double preferredMilli = 1000 << SIZES.stream().filter(size -> clusterSize > size).count();
    double ratio = type.cpuMilli() == 0 ? 1 : type.cpuMilli() / preferredMilli;
    return (Math.max(ratio, 1 / ratio) - 1) * (1 - StrictMath.tanh((count - 1) / 15.0)) + 1;
  }
}
