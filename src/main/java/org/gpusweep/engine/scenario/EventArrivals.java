package org.gpusweep.engine.scenario;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Arrivals;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.Job;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** Creations and deletions in their recorded order. Only the order matters, so no time passes. */
public final class EventArrivals implements Arrivals {
  private final List<Pod> pods;
  private final @Nullable Task[] tasks;
  private final List<Change> changes = new ArrayList<>();
  private int taken;

  private record Change(long timeMs, int pod, boolean leaves) {}

  public EventArrivals(List<Pod> pods) {
    this.pods = pods;
    tasks = new Task[pods.size()];
    for (int i = 0; i < pods.size(); i++) {
      PodTimes times = pods.get(i).times();
      changes.add(new Change(times.eventMs(), i, false));
      if (times.leavesMs() != PodTimes.UNKNOWN) {
        changes.add(new Change(times.leavesMs(), i, true));
      }
    }
    // The sort is stable, and an unknown time is the smallest of all.
    changes.sort(Comparator.comparingLong(Change::timeMs));
  }

  @Override
  public long nextMs() {
    return taken < changes.size() ? 0 : Clock.NEVER;
  }

  @Override
  public void deliverNext(Run run) {
    Change change = changes.get(taken++);
    Pod pod = pods.get(change.pod);
    Task task = tasks[change.pod];
    if (!change.leaves) {
      tasks[change.pod] = run.arrive(Arrival.untimed(pod), new Job(null));
    } else if (task != null && task.isPlaced()) {
      run.stop(task, Cause.FINISHED);
    } else {
      if (task != null && task.state() == Task.State.QUEUED) {
        String why = run.queue().whyWaiting(task);
        run.queue().remove(task);
        run.giveUp(task, why.isEmpty() ? "it was deleted before its gang could start" : why);
      }
      run.tell(listener -> listener.missed(pod));
    }
    run.queue().catchUp();
  }
}
