package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Queue;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;

/** Tries each pod as it comes, and gives up one that fits nowhere. */
public final class DroppingQueue implements Queue {
  private final Run run;
  private final boolean defers;
  private final List<Task> deferred = new ArrayList<>();

  /**
   * A queue for one batch of pods.
   *
   * @param defers whether a pod that needs others may wait for the rest of the batch, as
   *     kube-scheduler tries a pod again when others land
   */
  public DroppingQueue(Run run, boolean defers) {
    this.run = run;
    this.defers = defers;
  }

  @Override
  public void add(Task task) {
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
  }

  @Override
  public void serve() {
    for (int before = -1; deferred.size() != before; ) {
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
