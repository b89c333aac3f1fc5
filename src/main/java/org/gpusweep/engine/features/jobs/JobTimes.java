package org.gpusweep.engine.features.jobs;

import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.gpusweep.engine.features.Sample;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/** The times of one tenant's jobs that count. */
public final class JobTimes {
  /** A job counts as at least this long in its slowdown, lest the very shortest decide the mean. */
  private static final double LEAST_MS = 10_000;

  private final Sample waits = new Sample();
  private final Sample completions = new Sample();
  private final Sample recordedWaits = new Sample();
  private final Sample errors = new Sample();
  private long unplaced;
  private long preemptions;
  private double slowdowns;
  private double servedMilliMs;
  double borrowedMilliMs;
  double lostMilliMs;

  /**
   * Of one tenant, or of all. A summary is null if no job has that time.
   *
   * @param unplaced jobs of which some pod was given up
   * @param recorded jobs that started, and whose real start the input gives
   * @param errors how far each of those waits from its recorded wait, either way
   * @param borrowedGpuHours NaN in a run without quotas
   */
  public record Totals(
      String tenant,
      long started,
      long finished,
      long unplaced,
      Sample.@Nullable Summary waits,
      Sample.@Nullable Summary completions,
      double slowdown,
      long preemptions,
      long recorded,
      Sample.@Nullable Summary recordedWaits,
      Sample.@Nullable Summary errors,
      double gpuHours,
      double borrowedGpuHours,
      double lostGpuHours) {}

  void add(JobRecord job) {
    unplaced += job.unplaced > 0 ? 1 : 0;
    preemptions += job.preemptions;
    servedMilliMs += job.servedMilliMs;
    if (job.waitMs() == JobRecord.NEVER) {
      return;
    }
    waits.add(job.waitMs());
    if (job.completionMs() != JobRecord.NEVER) {
      completions.add(job.completionMs());
      slowdowns += Math.max(1, job.completionMs() / Math.max(LEAST_MS, (double) job.longestMs));
    }
    if (job.recordedWaitMs != JobRecord.NEVER) {
      recordedWaits.add(job.recordedWaitMs);
      errors.add(Math.abs(job.waitMs() - job.recordedWaitMs));
    }
  }

  static Totals totals(String tenant, List<JobTimes> parts, boolean underQuota) {
    return new Totals(
        tenant,
        count(parts, part -> part.waits.size()),
        count(parts, part -> part.completions.size()),
        count(parts, part -> part.unplaced),
        summary(parts, part -> part.waits),
        summary(parts, part -> part.completions),
        parts.stream().mapToDouble(part -> part.slowdowns).sum()
            / count(parts, part -> part.completions.size()),
        count(parts, part -> part.preemptions),
        count(parts, part -> part.errors.size()),
        summary(parts, part -> part.recordedWaits),
        summary(parts, part -> part.errors),
        gpuHours(parts, part -> part.servedMilliMs),
        underQuota ? gpuHours(parts, part -> part.borrowedMilliMs) : Double.NaN,
        gpuHours(parts, part -> part.lostMilliMs));
  }

  private static double gpuHours(List<JobTimes> parts, ToDoubleFunction<JobTimes> milliMs) {
    return parts.stream().mapToDouble(milliMs).sum() / PodShape.WHOLE_GPU / 3_600_000;
  }

  private static long count(List<JobTimes> parts, ToLongFunction<JobTimes> part) {
    return parts.stream().mapToLong(part).sum();
  }

  private static Sample.@Nullable Summary summary(
      List<JobTimes> parts, Function<JobTimes, Sample> part) {
    return Sample.summary(parts.stream().map(part).toList());
  }
}
