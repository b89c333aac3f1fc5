package org.gpusweep.engine.features.phases;

import java.util.List;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.EvictionRule;

/** Where CPU has run out beside idle GPU, evicts the pod that least resembles what is free. */
final class CosineRule implements EvictionRule {
  private static final long SCARCE_CPU_MILLI = 2000;
  private static final int ROOMY_DEVICE_MILLI = 500;

  @Override
  public double urgency(NodeState node) {
    boolean starved =
        node.freeCpuMilli() < SCARCE_CPU_MILLI && node.mostFreeMilli() > ROOMY_DEVICE_MILLI;
    return starved ? node.idleMilli() : 0;
  }

  @Override
  public int victim(NodeState node, List<Candidate> pods) {
    int victim = -1;
    double lowest = 1;
    for (int i = 0; i < pods.size(); i++) {
      double cosine = cosine(pods.get(i).pod().shape(), pods.get(i).without());
      if (cosine < lowest) {
        victim = i;
        lowest = cosine;
      }
    }
    return victim;
  }

  /** Not a number, and so never the lowest, for a pod that asks for nothing. */
  private static double cosine(PodShape pod, NodeState node) {
    double podCpu = (double) pod.scoredCpuMilli();
    double podGpu = pod.demandMilli();
    double cpu = (double) node.freeCpuMilli();
    double gpu = node.idleMilli();
    return (cpu * podCpu + gpu * podGpu)
        / (Math.sqrt(cpu * cpu + gpu * gpu) * Math.sqrt(podCpu * podCpu + podGpu * podGpu));
  }
}
