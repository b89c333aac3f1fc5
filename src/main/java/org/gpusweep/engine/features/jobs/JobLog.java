package org.gpusweep.engine.features.jobs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.Job;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Names;
import org.gpusweep.model.PodSpec;

/** Follows each job, and sums it up for its tenant as soon as it is over. */
final class JobLog implements Listener {
  private final Run run;
  private final boolean asRecorded;
  private final boolean keep;

  /** By {@link Job}, or by namespace and name for a workload object that is no gang. */
  private final Map<Object, JobRecord> open = new LinkedHashMap<>();

  private final Map<String, JobTimes> tenants = new TreeMap<>(Names::compare);
  private final List<JobRecord> kept = new ArrayList<>();
  private boolean underQuota;

  /** Recorded waits mean something only if the arrivals are as they were recorded. */
  JobLog(Run run, boolean asRecorded) {
    this.run = run;
    this.asRecorded = asRecorded;
    keep = run.result().keeps(JobFigures.JOBS);
  }

  /** A gang starts when its quorum runs, and any other job with its first pod. */
  @Override
  public void started(Task task) {
    if (task.isSpare() || isPlain(task)) {
      return;
    }
    JobRecord job = recordOf(task, !task.resumes());
    if (job.lastNodes != null) {
      job.lastNodes.put(task, run.cluster().nodeOf(task.placement()));
    }
    if (job.toStart < 0) {
      job.toStart = task.job().quorum();
    }
    if (job.toStart > 0 && --job.toStart == 0) {
      job.lastStartMs = task.startMs();
      job.firstStartMs = job.firstStartMs == JobRecord.NEVER ? job.lastStartMs : job.firstStartMs;
    }
  }

  @Override
  public void admitted(Task task, Supplier<String> flavor) {
    underQuota = true;
    if (keep && task.isTimed()) {
      recordOf(task, false).flavor = flavor.get();
    }
  }

  @Override
  public void borrowed(Task task, double milliMs) {
    if (task.arrival().counted()) {
      timesOf(task.arrival().original().tenant()).borrowedMilliMs += milliMs;
    }
  }

  @Override
  public void lost(Task task, double milliMs) {
    if (task.arrival().counted()) {
      timesOf(task.arrival().original().tenant()).lostMilliMs += milliMs;
    }
  }

  @Override
  public void interrupted(Job stopped, Cause cause) {
    Task task = stopped.tasks().get(0);
    if (!task.isSpare()) {
      JobRecord job =
          open.containsKey(keyOf(task)) || !task.resumes() ? recordOf(task, false) : catchUp(task);
      open.put(keyOf(task), job);
      job.toStart = -1;
      job.preemptions += cause == Cause.FAILED ? 0 : 1;
      job.failures += cause == Cause.FAILED ? 1 : 0;
    }
  }

  @Override
  public void stopped(Task task, Cause cause) {
    if (cause == Cause.FINISHED) {
      JobRecord job = isPlain(task) ? catchUp(task) : recordOf(task, false);
      job.finished++;
      job.lastFinishMs = run.clock().nowMs();
      done(task, job);
    }
  }

  @Override
  public void unplaced(Task task, String reason) {
    if (!task.isTimed()) {
      return;
    }
    JobRecord job = recordOf(task, !task.resumes());
    job.unplaced++;
    done(task, job);
  }

  void report() {
    for (Placement placement : run.cluster().placements()) {
      Task task = placement.task();
      if (task.isTimed() && task.isRunning()) {
        if (isPlain(task)) {
          open.put(task.job(), catchUp(task));
        }
        addService(task, recordOf(task, false));
      }
    }
    open.values().forEach(this::close);
    kept.sort(Comparator.comparingInt(job -> job.first.index()));
    List<JobTimes.Totals> rows = new ArrayList<>();
    tenants.forEach((name, times) -> rows.add(JobTimes.totals(name, List.of(times), underQuota)));
    run.result().put(JobFigures.JOBS, kept);
    run.result().put(JobFigures.TENANTS, rows);
    run.result()
        .put(
            JobFigures.FIGURES,
            rows.size() == 1
                ? rows
                : List.of(JobTimes.totals("", List.copyOf(tenants.values()), underQuota)));
  }

  /** A pod joins its job's record once: when it first runs, or is given up before that. */
  private JobRecord recordOf(Task task, boolean joins) {
    Arrival arrival = task.arrival();
    JobRecord job =
        open.computeIfAbsent(
            keyOf(task),
            key ->
                new JobRecord(
                    arrival,
                    isObject(task) ? arrival.original().spec().controller() : arrival.gangName(),
                    keep));
    if (joins) {
      job.add(arrival, asRecorded);
    }
    return job;
  }

  /** Most jobs are one pod that runs once. Such a job needs no record until it is over. */
  private boolean isPlain(Task task) {
    return !keep && task.job().gang() == null && !task.job().wasStopped() && !isObject(task);
  }

  /** The record of a pod that has been {@link #isPlain plain} since it started. */
  private JobRecord catchUp(Task task) {
    JobRecord job = new JobRecord(task.arrival(), "", false);
    job.add(task.arrival(), asRecorded);
    job.firstStartMs = task.startMs();
    job.lastStartMs = task.startMs();
    return job;
  }

  private void done(Task task, JobRecord job) {
    addService(task, job);
    GangPlan gang = task.job().gang();
    if (!isObject(task)
        && job.finished + job.unplaced == (gang == null ? 1 : gang.members().size())) {
      if (!isPlain(task) || job.unplaced > 0) {
        open.remove(task.job());
      }
      close(job);
    }
  }

  private void addService(Task task, JobRecord job) {
    job.servedMilliMs += (double) task.serviceMs(run.clock().nowMs()) * task.heldMilli();
  }

  private void close(JobRecord job) {
    if (keep) {
      kept.add(job);
    }
    if (job.first.counted()) {
      timesOf(job.tenant()).add(job);
    }
  }

  private JobTimes timesOf(String tenant) {
    return tenants.computeIfAbsent(tenant, name -> new JobTimes());
  }

  private static Object keyOf(Task task) {
    PodSpec spec = task.arrival().original().spec();
    return isObject(task) ? List.of(spec.namespace(), spec.controller()) : task.job();
  }

  /**
   * A stream's copies of an object's pods come one by one, so each is a job. The gang of a Job with
   * further completions is only its first pods.
   */
  private static boolean isObject(Task task) {
    return (task.job().gang() == null
            || task.arrival().original().spec().rules().control().job().parallelism() > 0)
        && task.arrival().suffix() < 0
        && !task.arrival().original().spec().controller().isEmpty();
  }
}
