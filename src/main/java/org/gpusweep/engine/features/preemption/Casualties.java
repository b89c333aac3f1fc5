package org.gpusweep.engine.features.preemption;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodSpec;

/** Counts the victims of preemption, over all phases. */
public final class Casualties implements Listener {
  private final List<Pod> lost = new ArrayList<>();
  private long preempted;

  /** Members of gangs whose other members nothing stops. */
  private final Set<Task> torn = new LinkedHashSet<>();

  Casualties() {}

  /** How often a pod was preempted. */
  public long preempted() {
    return preempted;
  }

  /** The victims that nothing made again. */
  public long lost() {
    return lost.size();
  }

  @Override
  public void stopped(Task task, Cause cause) {
    if (cause != Cause.PREEMPTED || task.pod().spec().rules().terminating()) {
      return;
    }
    preempted++;
    PodSpec spec = task.pod().spec();
    if (!task.isRemade()) {
      lost.add(task.pod());
    }
    if (!task.isTimed() && !spec.gang().name().isEmpty()) {
      torn.add(task);
    }
  }

  @Override
  public void bound(Task task) {
    torn.remove(task);
  }

  void warn(Run run) {
    if (!lost.isEmpty()) {
      run.warn(
          "%s pod(s) were preempted and are lost, as no controller makes them again; the first is %s"
              .formatted(lost.size(), lost.get(0).fullName()));
    }
    if (!torn.isEmpty()) {
      run.warn(
          "pod %s was preempted and has no new place, but the rest of its gang keeps its nodes"
              .formatted(torn.iterator().next().placement().pod().fullName()));
    }
  }
}
