package org.gpusweep.engine.rules.scores;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.Map;
import java.util.stream.IntStream;
import org.gpusweep.model.PodShape;

/**
 * The milli that a partly used device can expect to keep idle. Each share that fits may come next,
 * as often as it occurs among GPU pods, and so may the end of arrivals; a gap that few pods fit is
 * therefore nearly all waste.
 */
final class DeviceWaste {
  /** The weight of "nothing more comes", where all GPU pods together weigh 1. */
  static final double END_WEIGHT = 0.05;

  private final double[] byFreeMilli = new double[WHOLE_GPU + 1];

  DeviceWaste(Map<PodShape, Integer> mix) {
    long[] pods = new long[WHOLE_GPU + 1];
    long gpuPods = 0;
    for (Map.Entry<PodShape, Integer> entry : mix.entrySet()) {
      pods[entry.getKey().gpuMilli()] += entry.getValue();
      gpuPods += entry.getKey().gpuCount() > 0 ? entry.getValue() : 0;
    }
    int[] shares = IntStream.range(1, WHOLE_GPU).filter(milli -> pods[milli] > 0).toArray();
    for (int free = 1; free < WHOLE_GPU; free++) {
      double weight = END_WEIGHT * Math.max(1, gpuPods);
      double waste = weight * free;
      for (int i = 0; i < shares.length && shares[i] <= free; i++) {
        weight += (double) pods[shares[i]];
        waste += pods[shares[i]] * byFreeMilli[free - shares[i]];
      }
      byFreeMilli[free] = waste / weight;
    }
  }

  /** 0 for a full device and for a free one. */
  double of(int freeMilli) {
    return byFreeMilli[freeMilli];
  }
}
