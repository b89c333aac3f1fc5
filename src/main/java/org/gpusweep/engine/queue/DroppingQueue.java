package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Queue;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;

/** Tries each pod as it comes, and gives up one that fits nowhere. A gang comes as one. */
public final class DroppingQueue implements Queue {
  private final Run run;
  private final boolean defers;
  private final BatchGangs gangs;
  private final List<Task> deferred = new ArrayList<>();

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
  }

  @Override
  public void add(Task task) {
    if (gangs.takes(task, defers)) {
      return;
    }
    if (defers && task.pod().spec().rules().waitsForOtherPods() && !fits(task)) {
      deferred.add(task);
      run.tell(listener -> listener.deferred(task));
    } else {
      schedule(task);
    }
  }

  @Override
  public void remove(Task task) {
    deferred.remove(task);
    gangs.remove(task);
  }

  @Override
  public void serve() {
    for (int before = -1; deferred.size() != before || (defers && gangs.retry()); ) {
      before = deferred.size();
      for (Task task : deferred) {
        if (fits(task)) {
          schedule(task);
        }
      }
      deferred.removeIf(Task::isPlaced);
    }
    deferred.forEach(this::schedule);
    deferred.clear();
    gangs.giveUpAll();
  }

  @Override
  public List<Task> waiting() {
    return deferred;
  }

  private boolean fits(Task task) {
    return run.cluster().scheduler().fitsAnywhere(task.pod());
  }

  private void schedule(Task task) {
    // kube-scheduler draws this to sample its metrics, which moves simon's stream.
    run.random().below(100);
    if (!run.place(task)) {
      run.giveUp(task, "");
    }
  }
}
