package org.gpusweep.fragmentation;

import java.io.Serializable;
import org.gpusweep.model.Internal;

/**
 * How typical pods are chosen from a workload.
 *
 * @param threshold the percentage of the workload's weight that they must cover
 * @param step how many groups are taken at a time
 * @param cpuPods whether pods without a GPU count
 * @param gpuWeight the extra weight of a whole pod, for each of its GPUs
 */
@Internal
public record TypicalPodSettings(double threshold, int step, boolean cpuPods, double gpuWeight)
    implements Serializable {
  public static final TypicalPodSettings DEFAULT = new TypicalPodSettings(95, 1, true, 0);
}
