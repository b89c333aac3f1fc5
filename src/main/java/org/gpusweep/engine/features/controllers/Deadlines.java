package org.gpusweep.engine.features.controllers;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.gpusweep.engine.core.Cancellable;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodControl;
import org.jspecify.annotations.Nullable;

/** Ends a pod at its own {@code activeDeadlineSeconds}, and all of a Job's pods at the Job's. */
final class Deadlines implements Listener {
  private static final String TOO_LATE = "its Job reached its activeDeadlineSeconds";

  private final Run run;
  private final Map<Task, Cancellable> ofPods = new HashMap<>();
  private final Map<String, JobTimer> ofJobs = new HashMap<>();
  private final List<String> cutShort = new ArrayList<>();

  private static final class JobTimer {
    final Runnable expiry;
    @Nullable Cancellable running;
    int pods;
    boolean expired;

    JobTimer(Runnable expiry) {
      this.expiry = expiry;
    }
  }

  Deadlines(Run run) {
    this.run = run;
  }

  /**
   * A Job's time counts from its arrival; if it is suspended in a queue, from its first pod's
   * start.
   */
  void watch(Task task, CreationGate gate) {
    PodControl control = controlOf(task);
    String job = control.job().name();
    if (control.job().deadlineMs() > 0) {
      JobTimer timer = ofJobs.computeIfAbsent(job, first -> new JobTimer(() -> expire(job, gate)));
      timer.pods++;
      if (control.queue().isEmpty()) {
        start(timer, control);
      }
    }
  }

  void ended(Pod pod) {
    JobTimer timer = ofJobs.get(pod.spec().rules().control().job().name());
    if (timer != null && --timer.pods == 0 && timer.running != null) {
      timer.running.cancel();
    }
  }

  @Override
  public void started(Task task) {
    if (task.isSpare() || !task.isTimed()) {
      return;
    }
    PodControl control = controlOf(task);
    JobTimer timer = ofJobs.get(control.job().name());
    if (timer != null) {
      start(timer, control);
    }
    // One that was being created, or gathering its gang, could not be withdrawn at the deadline.
    boolean late = timer != null && timer.expired;
    if (late || control.deadlineMs() > 0) {
      long leftMs =
          late ? 0 : Math.max(0, task.boundMs() + control.deadlineMs() - run.clock().nowMs());
      ofPods.put(task, run.clock().after(leftMs, () -> cut(task)));
    }
  }

  @Override
  public void stopped(Task task, Cause cause) {
    Cancellable timer = ofPods.remove(task);
    if (timer != null) {
      timer.cancel();
    }
    // A Job that is suspended loses its start time, so its deadline begins anew.
    JobTimer ofJob =
        cause == Cause.PREEMPTED && task.wasSuspended() && !task.isSpare()
            ? ofJobs.get(controlOf(task).job().name())
            : null;
    if (ofJob != null && ofJob.running != null) {
      ofJob.running.cancel();
      ofJob.running = null;
    }
  }

  void warn() {
    if (!cutShort.isEmpty()) {
      run.warn(
          cutShort.size()
              + " pod(s) were ended by activeDeadlineSeconds, and count as finished; the first is "
              + cutShort.get(0));
    }
  }

  private void start(JobTimer timer, PodControl control) {
    if (timer.running == null) {
      timer.running = run.clock().after(control.job().deadlineMs(), timer.expiry);
    }
  }

  private void expire(String job, CreationGate gate) {
    Objects.requireNonNull(ofJobs.get(job)).expired = true;
    Predicate<Task> its =
        task -> task.isTimed() && !task.isSpare() && controlOf(task).job().name().equals(job);
    gate.withdraw(its).forEach(task -> run.giveUp(task, TOO_LATE));
    for (Task task :
        run.queue().waiting().stream()
            .filter(its)
            .filter(each -> !each.job().isGathering())
            .toList()) {
      run.queue().remove(task);
      run.giveUp(task, TOO_LATE);
      gate.released(task);
    }
    run.cluster().placements().stream()
        .map(Placement::task)
        .filter(its)
        .toList()
        .forEach(this::cut);
  }

  private void cut(Task task) {
    cutShort.add(task.arrival().pod().fullName());
    run.stop(task, Cause.FINISHED);
  }

  private static PodControl controlOf(Task task) {
    return task.arrival().original().spec().rules().control();
  }
}
