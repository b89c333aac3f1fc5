package org.gpusweep.engine.queue;

import java.util.List;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;

/**
 * A place in the scheduler's queue: one pod, or the waiting members of a gang.
 *
 * @param order that of its foremost pod
 * @param tasks in the order in which they are tried
 * @param classes one for each task
 * @param doubtful whether it did not fit the empty cluster, and so must not block anyone
 */
record Request(
    long order, List<Task> tasks, List<EquivalenceClass> classes, boolean gang, boolean doubtful)
    implements Comparable<Request> {
  int quorum() {
    return gang ? tasks.get(0).job().quorum() : 1;
  }

  List<Pod> pods() {
    return tasks.stream().map(Task::pod).toList();
  }

  @Override
  public int compareTo(Request other) {
    return Long.compare(order, other.order);
  }
}
