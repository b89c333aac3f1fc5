package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Queue;
import org.gpusweep.engine.core.Remedy;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * Tries each pod as it comes, and gives up one that fits nowhere. A gang comes as one. No time
 * passes, so a victim of preemption leaves at once.
 */
public final class DroppingQueue implements Queue {
  private final Run run;
  private final @Nullable Remedy remedy;
  private final boolean defers;

  /** Whether the batch stands as kube-scheduler's queue would, the highest priority first. */
  private final boolean byPriority;

  private final BatchGangs gangs;
  private final List<Task> deferred = new ArrayList<>();

  /** The pods that replace victims, until their turn comes. */
  private final PriorityQueue<Task> remade =
      new PriorityQueue<>(Comparator.comparingLong(Task::order));

  /**
   * A queue for one batch of pods.
   *
   * @param batch the pods to come, as far as their gangs are to be bound together
   * @param defers whether a pod that needs others may wait for the rest of the batch, as
   *     kube-scheduler tries a pod again when others land
   */
  public DroppingQueue(Run run, List<Pod> batch, boolean defers) {
    gangs = new BatchGangs(batch, run);
    this.run = run;
    this.defers = defers;
    remedy = run.remedy();
    byPriority =
        remedy != null
            && defers
            && IntStream.range(1, batch.size())
                .allMatch(
                    i -> batch.get(i).spec().priority() <= batch.get(i - 1).spec().priority());
    if (remedy != null) {
      batch.forEach(remedy::expect);
    }
  }

  @Override
  public void add(Task task) {
    if (remedy == null) {
      take(task);
    } else if (task.resumes()) {
      remade.add(task);
    } else {
      scheduleRemadeBefore(task.order() >> 32 << 32);
      take(task);
      scheduleRemadeBefore(byPriority ? Long.MIN_VALUE : Long.MAX_VALUE);
    }
  }

  @Override
  public void remove(Task task) {
    deferred.remove(task);
    remade.remove(task);
    gangs.remove(task);
  }

  @Override
  public void serve() {
    scheduleRemadeBefore(Long.MAX_VALUE);
    for (int before = -1; deferred.size() != before || (defers && gangs.retry()); ) {
      before = deferred.size();
      for (Task task : deferred) {
        if (isUntried(task) && (fits(task) || mayPreempt(task))) {
          schedule(task);
        }
      }
      deferred.removeIf(task -> !isUntried(task));
      scheduleRemadeBefore(Long.MAX_VALUE);
    }
    List<Task> left = List.copyOf(deferred);
    deferred.clear();
    left.stream().filter(DroppingQueue::isUntried).forEach(this::schedule);
    scheduleRemadeBefore(Long.MAX_VALUE);
    gangs.giveUpAll();
  }

  @Override
  public List<Task> waiting() {
    return deferred;
  }

  private void take(Task task) {
    if (gangs.takes(task, defers)) {
      return;
    }
    if (defers && mayFitLater(task.pod()) && !fits(task) && !mayPreempt(task)) {
      deferred.add(task);
      run.tell(listener -> listener.deferred(task));
    } else {
      schedule(task);
    }
  }

  /** A pod that never preempts may still get the room that another one frees. */
  private boolean mayFitLater(Pod pod) {
    return pod.spec().rules().waitsForOtherPods()
        || (remedy != null && !pod.spec().disruption().preempts());
  }

  private boolean fits(Task task) {
    return run.cluster().scheduler().fitsAnywhere(task.pod());
  }

  private boolean mayPreempt(Task task) {
    return remedy != null && remedy.wouldHelp(List.of(task.pod()), 1);
  }

  /** False for a deferred pod that has had its turn since, even if it then lost its node again. */
  private static boolean isUntried(Task task) {
    return task.state() == Task.State.QUEUED && !task.resumes();
  }

  private void scheduleRemadeBefore(long order) {
    while (!remade.isEmpty() && remade.element().order() < order) {
      schedule(remade.remove());
    }
  }

  private void schedule(Task task) {
    // kube-scheduler draws this to sample its metrics, which moves simon's stream.
    run.random().below(100);
    while (!run.place(task)) {
      Runnable eviction = remedy == null ? null : remedy.plan(List.of(task.pod()), 1);
      if (eviction == null) {
        run.giveUp(task, "");
        return;
      }
      eviction.run();
      for (Task other : deferred) {
        if (other.order() < task.order() && isUntried(other) && fits(other)) {
          run.place(other);
        }
      }
    }
  }
}
