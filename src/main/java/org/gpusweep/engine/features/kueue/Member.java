package org.gpusweep.engine.features.kueue;

import java.util.List;
import java.util.Objects;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** One pod of a workload. */
final class Member {
  /** Without what Kueue adds to it. */
  Pod pod;

  final Ask ask;
  final Work work;

  /** Null if the pod is only asked about. */
  private final @Nullable Task task;

  /** While it has quota, one for each part of its ask. */
  List<Ask.Option> flavors = List.of();

  /** The node that Kueue chose for it, or -1. */
  int node = -1;

  /** Whether it waits in front of the scheduler's queue. */
  boolean held;

  /** Whether its pod was admitted before the run, and so already has its flavor's rules. */
  boolean asRecorded;

  /** Its queue's borrowed time when its own was last booked. */
  double borrowedMark;

  Member(Pod pod, Ask ask, Work work, @Nullable Task task) {
    this.pod = pod;
    this.ask = ask;
    this.work = work;
    this.task = task;
  }

  Task task() {
    return Objects.requireNonNull(task);
  }

  /** Gives its task what Kueue adds to an admitted pod. */
  void steer(Steering steering) {
    task().steer(steering.steer(pod, flavors, node), true);
  }

  /** Takes that away again. A pod that was made anew keeps its new name, and has lost its pin. */
  void unsteer() {
    Pod now = task().pod();
    pod =
        task().isSteered()
            ? new Pod(now.name(), pod.shape(), pod.spec(), now.times(), pod.pin())
            : now;
    task().steer(pod, false);
  }

  @Nullable Placement placement() {
    return task != null && task.isPlaced() ? task.placement() : null;
  }

  boolean hasEnded() {
    return task != null && task.state() == Task.State.GONE;
  }

  Usage usage() {
    Usage usage = new Usage();
    for (int i = 0; i < flavors.size(); i++) {
      long[] amounts = ask.parts.get(i).amounts();
      for (int j = 0; j < amounts.length; j++) {
        usage.add(flavors.get(i).slots()[j], amounts[j]);
      }
    }
    return usage;
  }

  /** The slot in which its GPUs count, or -1. */
  int gpuSlot() {
    for (int i = 0; i < flavors.size(); i++) {
      if (ask.parts.get(i).gpu() >= 0) {
        return flavors.get(i).slots()[ask.parts.get(i).gpu()];
      }
    }
    return -1;
  }
}
