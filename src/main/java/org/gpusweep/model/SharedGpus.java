package org.gpusweep.model;

import org.jspecify.annotations.Nullable;

/**
 * What is in use of a node's shared GPUs, counted exactly as their own scheduler counts it. A
 * {@link NodeState} derives its milli from this, such that whatever fits here also has its {@link
 * #milliEach} free there. It is immutable.
 */
sealed interface SharedGpus permits CountedGpus, CardGpus, DeviceUse {
  /** Null if the node offers whole GPUs, or offers them by claim. */
  static @Nullable SharedGpus empty(GpuLayout layout) {
    if (!layout.cards().isEmpty()) {
      return new CardGpus(layout.cards());
    }
    return layout.parts().isEmpty() ? null : new CountedGpus(layout);
  }

  /** Rounds down, but not for the error of a division. */
  static int floorMilli(double gpus) {
    return (int) (gpus * PodShape.WHOLE_GPU + 1e-6);
  }

  /** Null if the pod's GPUs are free; else why not, or empty if there is only too little. */
  @Nullable String shortage(PodShape pod);

  /** The physical GPUs that the pod takes here; 0 if the node has nothing of its kind. */
  double gpusFor(PodShape pod);

  /** What scores see the pod take of one device, or of several if it is above 1000. */
  int milliEach(PodShape pod);

  /** Where the pod goes: the preferred device first, if that has room. */
  int[] devicesFor(PodShape pod, int preferred);

  /** With the pod counted in (1) or out (-1). Resident pods may overfill it. */
  SharedGpus after(PodShape pod, int[] devices, int sign);

  double usedGpus();

  /** Writes each device's free milli into the first cells. */
  void writeFree(short[] cells, int devices);
}
