package org.gpusweep.engine.core;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pods that start together and are stopped together: one arrival of a gang, or a pod by itself. */
public final class Job {
  private final @Nullable GangPlan gang;
  private List<Task> tasks;
  boolean bound;

  /** Members that have left for good. */
  int gone;

  /** How often it has been stopped since it last saved any work. */
  int stopsInVain;

  /** How many pods had arrived in the run when it was last stopped, or -1. */
  long arrivalsAtStop = -1;

  /** Null stands for a pod by itself. */
  public Job(@Nullable GangPlan gang) {
    this.gang = gang;
    tasks = gang == null ? List.of() : new ArrayList<>();
  }

  public @Nullable GangPlan gang() {
    return gang;
  }

  /** The members so far, without those that were refused on arrival. */
  public List<Task> tasks() {
    return tasks;
  }

  /** How many members must be bound together. Those that have finished are not waited for again. */
  public int quorum() {
    return gang == null ? 1 : Math.max(1, gang.quorum() - gone);
  }

  /**
   * Whether it is a gang that has yet to get its quorum bound. After that, members go one by one.
   */
  public boolean isGathering() {
    return gang != null && !bound;
  }

  /** Whether it has ever been stopped, to queue again. */
  public boolean wasStopped() {
    return arrivalsAtStop >= 0;
  }

  void add(Task task) {
    if (gang == null) {
      tasks = List.of(task);
    } else {
      tasks.add(task);
    }
  }
}
