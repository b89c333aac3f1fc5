package org.gpusweep.engine.scheduler;

import java.util.random.RandomGenerator;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/** Chooses a share pod's device on a node that it fits. Ties go to the lowest index. */
@FunctionalInterface
public interface DeviceRule {

  int choose(PodShape pod, NodeState node);

  /** Which of the devices that can be claimed is tried first; -1 for Kubernetes' own order. */
  default int slot(PodShape pod, NodeState node) {
    return -1;
  }

  /** The device with least free. */
  static DeviceRule best() {
    return (pod, node) -> node.fullestDeviceWith(pod.gpuMilli());
  }

  /** The device with most free. */
  static DeviceRule worst() {
    return (pod, node) -> node.fullestDeviceWith(node.mostFreeMilli());
  }

  /** Any device with room, with equal chance. */
  static DeviceRule random(RandomGenerator random) {
    return (pod, node) -> {
      int chosen = -1;
      for (int device = 0, seen = 0; device < node.gpuCount(); device++) {
        if (node.freeMilli(device) >= pod.gpuMilli() && random.nextInt(++seen) == 0) {
          chosen = device;
        }
      }
      return chosen;
    };
  }
}
