package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;

/**
 * A place in the scheduler's queue: one pod, or the waiting members of a gang.
 *
 * @param order that of its foremost pod
 * @param rank 0 unless the discipline ranks; it counts after the priority and before the age
 * @param tasks in the order in which they are tried
 * @param classes one for each task
 * @param doubtful whether it did not fit the empty cluster, and so must not block anyone
 */
record Request(
    long order,
    double rank,
    List<Task> tasks,
    List<EquivalenceClass> classes,
    boolean gang,
    boolean doubtful)
    implements Comparable<Request> {
  int quorum() {
    return gang ? tasks.get(0).job().quorum() : 1;
  }

  List<Pod> pods() {
    List<Pod> pods = new ArrayList<>(tasks.size());
    for (Task task : tasks) {
      pods.add(task.pod());
    }
    return pods;
  }

  Request withRank(double other) {
    return new Request(order, other, tasks, classes, gang, doubtful);
  }

  /** Equal for requests of which none fits if one does not. */
  Object kind() {
    return gang ? List.of(classes, quorum()) : classes.get(0);
  }

  @Override
  public int compareTo(Request other) {
    return compare(order, rank, other.order, other.rank);
  }

  /** The upper half of an {@link Task#order order} is the priority. */
  static int compare(long order, double rank, long otherOrder, double otherRank) {
    return rank == otherRank || order >> 32 != otherOrder >> 32
        ? Long.compare(order, otherOrder)
        : Double.compare(rank, otherRank);
  }
}
