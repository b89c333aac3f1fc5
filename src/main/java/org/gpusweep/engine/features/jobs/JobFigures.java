package org.gpusweep.engine.features.jobs;

import static org.gpusweep.engine.spec.Column.flag;
import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;
import static org.gpusweep.engine.spec.Column.whole;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.features.Sample;
import org.gpusweep.engine.queue.Disciplines;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** Counts a gang, or the pods of one workload object, as one job. */
public final class JobFigures implements Feature {
  public static final Table<JobTimes.Totals> FIGURES = Table.inRuns(totalsColumns());

  /** In order of name. */
  public static final Table<JobTimes.Totals> TENANTS =
      Table.of("tenants", tenantColumns())
          .needs(new Need("tenants", settings -> any(settings, pod -> !pod.tenant().isEmpty())));

  /** In order of arrival. */
  public static final Table<JobRecord> JOBS =
      Table.<JobRecord>of(
              "jobs",
              List.of(
                  text("job", JobRecord::name),
                  text("namespace", job -> job.first.original().namespace()),
                  text("tenant", JobRecord::tenant),
                  whole("pods", job -> job.pods),
                  number("gpus", job -> job.gpuMilli / (double) PodShape.WHOLE_GPU),
                  number("arrival_s", job -> seconds(job.first.timeMs())),
                  number("first_start_s", job -> seconds(job.firstStartMs)),
                  number("start_s", job -> seconds(job.lastStartMs)),
                  number("finish_s", job -> seconds(job.finishMs())),
                  number("wait_s", job -> seconds(job.waitMs())),
                  number("completion_s", job -> seconds(job.completionMs())),
                  number("recorded_wait_s", job -> seconds(job.recordedWaitMs)),
                  whole("preemptions", job -> job.preemptions),
                  whole("failures", job -> job.failures),
                  text("flavor", job -> job.flavor),
                  text("nodes", JobRecord::nodes),
                  flag("counted", job -> job.first.counted())))
          .onlyIfKept();

  private static final Objective WAIT =
      new Objective(
          Figure.JOB_WAIT,
          Objective.Unit.SECONDS,
          "Mean wait of a job",
          "mean wait of a job",
          "a job waits %s on average",
          List.of(
              new Figure("job_wait_p95_s", "p95 job wait s", 1),
              Figure.JOB_COMPLETION,
              new Figure("recorded_wait_mean_s", "recorded wait s", 1),
              Figure.ALLOCATED_MEAN,
              Figure.UNPLACED,
              Figure.SATURATED),
          new Need("gangs", settings -> any(settings, pod -> !pod.spec().gang().name().isEmpty())));

  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES, TENANTS, JOBS);
  }

  @Override
  public List<Objective> objectives() {
    return List.of(WAIT, Objective.byCompletion(Disciplines.PREEMPTS));
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    JobLog log = new JobLog(run, replay.arrivals().isAsRecorded());
    run.listen(log);
    run.afterFirstPass(log::report);
  }

  private static boolean any(Settings settings, Predicate<Pod> test) {
    return Population.of(settings).workload().stream().anyMatch(test);
  }

  private static double seconds(long ms) {
    return ms == JobRecord.NEVER ? Double.NaN : ms / 1000.0;
  }

  private static List<Column<JobTimes.Totals>> tenantColumns() {
    List<Column<JobTimes.Totals>> columns = new ArrayList<>(totalsColumns());
    columns.add(0, text("tenant", JobTimes.Totals::tenant));
    columns.add(number("gpu_hours", JobTimes.Totals::gpuHours));
    columns.add(number("borrowed_gpu_hours", JobTimes.Totals::borrowedGpuHours));
    columns.add(number("lost_gpu_hours", JobTimes.Totals::lostGpuHours));
    return columns;
  }

  private static List<Column<JobTimes.Totals>> totalsColumns() {
    List<Column<JobTimes.Totals>> columns = new ArrayList<>();
    columns.add(whole("jobs_counted", JobTimes.Totals::started));
    columns.add(whole("jobs_unplaced", JobTimes.Totals::unplaced));
    Sample.Summary.columns("job_wait")
        .forEach(column -> columns.add(column.from(JobTimes.Totals::waits)));
    Sample.Summary.columns("job_completion")
        .forEach(column -> columns.add(column.from(JobTimes.Totals::completions)));
    columns.add(number("job_slowdown_mean", JobTimes.Totals::slowdown));
    columns.add(whole("preemptions", JobTimes.Totals::preemptions));
    columns.add(whole("jobs_recorded", JobTimes.Totals::recorded));
    Sample.Summary.columns("recorded_wait")
        .forEach(column -> columns.add(column.from(JobTimes.Totals::recordedWaits)));
    columns.add(
        number(
            "wait_error_median_s",
            totals -> totals.errors() == null ? null : totals.errors().medianS()));
    columns.replaceAll(
        column -> column.name().matches("job_.*_(mean|p95).*") ? column.inSummary() : column);
    return columns;
  }
}
