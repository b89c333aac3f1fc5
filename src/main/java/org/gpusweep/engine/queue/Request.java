package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in the scheduler's queue: one pod, or the waiting members of a gang.
 *
 * @param order that of its foremost pod
 * @param tasks in the order in which they are tried
 * @param gang null for one pod
 */
record Request(long order, List<Task> tasks, @Nullable Group gang) implements Comparable<Request> {
  /** The largest pods are the hardest to seat, so a gang tries them first. */
  static final Comparator<Ask> LARGEST_FIRST =
      Comparator.comparingInt((Ask ask) -> -ask.shape().demandMilli())
          .thenComparingLong(ask -> -ask.shape().cpuMilli())
          .thenComparingLong(ask -> -ask.shape().memoryBytes())
          .thenComparingInt(ask -> ask.id);

  static Request of(Task task) {
    return new Request(task.order, List.of(task), null);
  }

  static Request of(Group gang) {
    List<Task> tasks = new ArrayList<>(gang.waiting);
    tasks.sort(Comparator.comparingLong(task -> task.order));
    long order = tasks.get(0).order;
    tasks.sort(Comparator.comparing(task -> task.template.ask(), LARGEST_FIRST));
    return new Request(order, tasks, gang);
  }

  int quorum() {
    return gang == null ? 1 : gang.plan.quorum();
  }

  /** Whether it did not fit the empty cluster, and so must not block anyone. */
  boolean doubtful() {
    return gang == null
        ? tasks.get(0).template.ask().outlook == Ask.Outlook.NEEDS_OTHERS
        : gang.plan.doubtful();
  }

  @Override
  public int compareTo(Request other) {
    return Long.compare(order, other.order);
  }
}
