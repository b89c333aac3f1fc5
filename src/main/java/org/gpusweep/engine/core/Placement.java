package org.gpusweep.engine.core;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** A pod on a node. Two placements are equal only if they are the same object. */
public final class Placement {
  private final Pod pod;
  private final int node;
  final int[] devices;

  /** What the pod takes on this node. */
  final int gpuMilli;

  /** Its index in the cluster's list of placements, or -1 once it has left. */
  int slot;

  // Its neighbours in the list of its node's placements.
  @Nullable Placement previous;
  @Nullable Placement next;

  @Nullable Task task;

  long serial;

  Placement(Pod pod, int node, int[] devices, int gpuMilli) {
    this.gpuMilli = gpuMilli;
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

  /** The pod's part in the run. One that is only being tried has none. */
  public Task task() {
    return Objects.requireNonNull(task);
  }

  /** Whether it is only being tried, and so has no {@link #task}. */
  public boolean isTentative() {
    return task == null;
  }

  /** Greater for a pod that was bound later. */
  public long serial() {
    return serial;
  }

  public int[] devices() {
    return devices.clone();
  }

  /** Its devices' indices, joined by {@code -}. */
  public static String text(List<Integer> devices) {
    StringJoiner indices = new StringJoiner("-");
    devices.forEach(device -> indices.add(device.toString()));
    return indices.toString();
  }

  public List<Integer> deviceList() {
    return Arrays.stream(devices).boxed().toList();
  }
}
