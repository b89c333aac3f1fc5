package org.gpusweep.engine.core;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.model.Pod;

/** A pod on a node. Two placements are equal only if they are the same object. */
public final class Placement {
  private final Pod pod;
  private final int node;
  final int[] devices;

  /** Its index in the cluster's list of placements, or -1 once it has left. */
  int slot;

  Placement(Pod pod, int node, int[] devices) {
    this.pod = pod;
    this.node = node;
    this.devices = devices;
  }

  public Pod pod() {
    return pod;
  }

  /** The node's rank. */
  public int node() {
    return node;
  }

  public int[] devices() {
    return devices.clone();
  }

  public List<Integer> deviceList() {
    return Arrays.stream(devices).boxed().toList();
  }
}
