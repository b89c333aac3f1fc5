package org.gpusweep.fragmentation;

import java.util.List;
import org.gpusweep.model.Internal;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * Idle GPU milli, split by what stops a typical pod from using it. This is the measure as the FGD
 * paper defines it, with its sums in the paper's order; {@link Fragmentation} is the fast form.
 */
@Internal
public record FragmentationClasses(
    double q1LackBoth,
    double q2LackGpu,
    double q3Satisfied,
    double q4LackCpu,
    double xlSatisfied,
    double xrLackCpu,
    double noAccess) {

  public static final FragmentationClasses ZERO = new FragmentationClasses(0, 0, 0, 0, 0, 0, 0);

  public static FragmentationClasses of(List<TypicalPod> typicalPods, NodeState node) {
    int idle = node.idleMilli();
    if (idle == 0) {
      return ZERO;
    }
    double q1 = 0;
    double q2 = 0;
    double q3 = 0;
    double q4 = 0;
    double xl = 0;
    double xr = 0;
    double noAccess = 0;
    for (TypicalPod typical : typicalPods) {
      PodShape pod = typical.shape();
      double p = typical.probability();
      boolean hasCpu = pod.cpuMilli() <= node.freeCpuMilli();
      if (pod.gpuCount() == 0) {
        xl += hasCpu ? p * idle : 0;
        xr += hasCpu ? 0 : p * idle;
      } else if (!pod.accepts(node.type())) {
        noAccess += p * idle;
      } else if (!node.hasDevicesFor(pod.gpuCount(), pod.gpuMilli())) {
        q2 += hasCpu ? p * idle : 0;
        q1 += hasCpu ? 0 : p * idle;
      } else if (!hasCpu) {
        q4 += p * idle;
      } else {
        int small = freeOnDevicesBelow(node, pod.gpuMilli());
        q2 += p * small;
        q3 += p * (idle - small);
      }
    }
    return new FragmentationClasses(q1, q2, q3, q4, xl, xr, noAccess);
  }

  /** Everything but {@link #q3Satisfied}. */
  public double fragmentedMilli() {
    return q1LackBoth + q2LackGpu + q4LackCpu + xlSatisfied + xrLackCpu + noAccess;
  }

  public FragmentationClasses plus(FragmentationClasses other) {
    return new FragmentationClasses(
        q1LackBoth + other.q1LackBoth,
        q2LackGpu + other.q2LackGpu,
        q3Satisfied + other.q3Satisfied,
        q4LackCpu + other.q4LackCpu,
        xlSatisfied + other.xlSatisfied,
        xrLackCpu + other.xrLackCpu,
        noAccess + other.noAccess);
  }

  static int freeOnDevicesBelow(NodeState node, int milli) {
    int sum = 0;
    for (int i = 0; i < node.partlyUsedGpus(); i++) {
      int free = node.partlyUsedFreeMilli(i);
      sum += free < milli ? free : 0;
    }
    return sum;
  }
}
