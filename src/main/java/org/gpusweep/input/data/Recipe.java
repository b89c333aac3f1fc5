package org.gpusweep.input.data;

import org.gpusweep.input.text.Limits;
import org.gpusweep.model.InputException;

/**
 * What {@link Generator} is to make. Pods that are in none of the first three shares take one whole
 * GPU.
 *
 * @param cpuOnly the share of pods that take no GPU
 * @param gpuSharing the share of pods that take part of one GPU
 * @param multiGpu the share of pods that take 2, 4 or 8 GPUs
 * @param constrained the share of GPU pods that accept only some GPU models
 * @param distinctShapes whether no two pods ask for the same resources
 */
public record Recipe(
    int nodes,
    int pods,
    long seed,
    double cpuOnly,
    double gpuSharing,
    double multiGpu,
    double constrained,
    boolean distinctShapes) {

  /** The embedded example, whose pods ask for about as many GPUs as its nodes have. */
  public static final Recipe EXAMPLE = new Recipe(128, 800, 1, 0.14, 0.38, 0.02, 0, false);

  public Recipe {
    checkCount("nodes", nodes, Limits.MAX_NODES);
    checkCount("pods", pods, Limits.MAX_PODS);
    for (double share : new double[] {cpuOnly, gpuSharing, multiGpu, constrained}) {
      if (!(share >= 0 && share <= 1)) {
        throw new InputException("a share of pods is from 0 to 1, not " + share);
      }
    }
    if (cpuOnly + gpuSharing + multiGpu > 1 + 1e-9) {
      throw new InputException(
          ("the shares of CPU-only (" + cpuOnly + "), GPU-sharing (" + gpuSharing + ")")
              + (" and multi-GPU (" + multiGpu + ") pods add up to more than 1"));
    }
  }

  /** The example's mix at another size. */
  public static Recipe of(int nodes, int pods, long seed) {
    return new Recipe(
        nodes, pods, seed, EXAMPLE.cpuOnly, EXAMPLE.gpuSharing, EXAMPLE.multiGpu, 0, false);
  }

  public Recipe withMix(double cpuOnlyShare, double gpuSharingShare, double multiGpuShare) {
    return new Recipe(
        nodes,
        pods,
        seed,
        cpuOnlyShare,
        gpuSharingShare,
        multiGpuShare,
        constrained,
        distinctShapes);
  }

  public Recipe withConstrained(double share) {
    return new Recipe(nodes, pods, seed, cpuOnly, gpuSharing, multiGpu, share, distinctShapes);
  }

  public Recipe withDistinctShapes(boolean distinct) {
    return new Recipe(nodes, pods, seed, cpuOnly, gpuSharing, multiGpu, constrained, distinct);
  }

  private static void checkCount(String unit, int count, int max) {
    if (count < 1 || count > max) {
      String cause = count < 1 ? "at least one is needed" : Limits.exceeded(max, unit);
      throw new InputException("cannot generate " + count + " " + unit + ": " + cause);
    }
  }
}
