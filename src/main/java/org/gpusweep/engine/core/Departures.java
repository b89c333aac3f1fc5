package org.gpusweep.engine.core;

import java.util.List;
import java.util.Objects;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodSpec;

/** What follows when a pod leaves its node: the other half of {@link Run#stop}. */
final class Departures {

  private final Run run;

  /** See {@link Run#exitAfter}. */
  long exitMs;

  Departures(Run run) {
    this.run = run;
  }

  void stop(Task task, Cause cause) {
    if (task.exiting) {
      exit(task);
      return;
    }
    if (!cause.restarts || !task.isTimed()) {
      unbind(task, cause);
      if (cause.deletes()) {
        replace(task, cause);
      } else {
        retire(task);
      }
      return;
    }
    Job job = task.job();
    List<Task> stopped = job.tasks().stream().filter(Task::isPlaced).toList();
    // Suspensions that newcomers cause will end when they do.
    job.stopsInVain += cause != Cause.FAILED && job.arrivalsAtStop != run.podsArrived ? 0 : 1;
    job.arrivalsAtStop = run.podsArrived;
    stopped.forEach(member -> unbind(member, cause));
    run.tell(listener -> listener.interrupted(job, cause));
    job.bound = false;
    for (Task member : job.tasks()) {
      if (member.state == Task.State.QUEUED) {
        // It waited by itself, and now waits with its gang again.
        run.queue().remove(member);
        run.queue().add(member);
      }
    }
    for (Task member : stopped) {
      if (job.stopsInVain >= Run.MAX_STOPS_IN_VAIN && member.ends()) {
        run.drop(
            member, "it was stopped " + Run.MAX_STOPS_IN_VAIN + " times without saving any work");
      } else if (cause.deletes()) {
        replace(member, cause);
      } else {
        run.admit(member);
      }
    }
  }

  void preempt(Task task, String by, boolean suspends) {
    if (task.isPlaced() && !task.exiting) {
      for (Task member : task.job().tasks()) {
        if (member.isPlaced()) {
          member.preemptedBy = by;
          member.suspended = suspends;
        }
      }
      stop(task, Cause.PREEMPTED);
    }
  }

  private void unbind(Task task, Cause cause) {
    if (task.underWay != null) {
      task.underWay.cancel();
    }
    if (task.isRunning() && task.isTimed()) {
      long keptMs = run.pace == null ? 0 : run.pace.keptMs(task, cause);
      task.doneMs += keptMs;
      task.servedMs = task.serviceMs(run.clock().nowMs());

      task.job().stopsInVain = keptMs > 0 ? 0 : task.job().stopsInVain;
    }
    task.attempt++;
    run.cluster().release(task.placement());
    if (cause == Cause.PREEMPTED) {
      linger(task.placement());
    }
    run.census().count(task, -1);
    task.resumes |= task.isRunning() && task.isTimed();
    task.state = Task.State.PENDING;
    run.census().count(task, 1);
    run.queue().freed(task.placement().node());
    for (Listener listener : run.listeners.ofStopped) {
      listener.stopped(task, cause);
    }
  }

  /** A resident arrives only as its replacement, so one that is lost is in no count of arrivals. */
  private void replace(Task task, Cause cause) {
    task.resumes |= !task.isTimed();
    if (task.isRemade()) {
      run.podsArrived += task.seated ? 1 : 0;
      task.seated = false;
      task.remake(run.tickets++);
      if (task.isTimed()) {
        run.admit(task);
      } else {
        run.enqueue(task);
      }
      return;
    }
    if (!task.seated) {
      run.giveUp(
          task,
          "it was "
              + (cause == Cause.DRAINED ? "evicted" : "preempted")
              + ", and no controller makes it again");
    }
    retire(task);
  }

  /** Leaves a terminating pod in the place that a victim had. No listener hears of it. */
  private void linger(Placement was) {
    Pod pod = was.pod();
    long forMs = run.exitMs(pod);
    if (forMs > 0) {
      PodSpec spec = pod.spec().withRules(pod.spec().rules().toBuilder().terminating(true).build());
      Pod deleted = new Pod(pod.name(), pod.shape(), spec, pod.times(), pod.pin());
      Task task = new Task(new Job(null), Arrival.untimed(deleted), run.tickets++);
      task.exiting = true;
      run.occupy(task, run.cluster().bind(deleted, was.node(), was.devices), Task.State.READY);
      task.placement().serial = was.serial;
      task.underWay = run.clock().departAfter(forMs, () -> exit(task));
    }
  }

  private void exit(Task task) {
    Objects.requireNonNull(task.underWay).cancel();
    run.cluster().release(task.placement());
    run.become(task, Task.State.GONE);
    run.queue().freed(task.placement().node());
  }

  void retire(Task task) {
    run.become(task, Task.State.GONE);
    task.job().gone++;
    if (run.gate() != null && task.isTimed()) {
      run.gate().released(task);
    }
  }
}
