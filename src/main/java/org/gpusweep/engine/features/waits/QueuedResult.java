package org.gpusweep.engine.features.waits;

import java.util.Map;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.features.Sample;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/**
 * What a queued replay gave. Statistics leave out the warm-up, and waits cover only pods that
 * started.
 *
 * @param stageMeanS the mean wait, split by stage
 * @param means over the measured time: the whole run, or a stream from its warm-up to its end
 */
public record QueuedResult(
    Waits waits, Map<Stage, Double> stageMeanS, double makespanS, Interval means) {

  /**
   * The times of some pods.
   *
   * @param podsCounted those that started
   * @param toReady from arrival; null if no pod started
   * @param toCompletion from arrival to departure; null if no pod left
   */
  public record Waits(
      long podsCounted,
      long podsUnplaced,
      Sample.@Nullable Summary toReady,
      Sample.@Nullable Summary toCompletion) {}

  /** The times of CPU pods, of share pods, or of whole pods with one number of GPUs. */
  public record Size(String name, int gpuCount, Waits waits) {
    static String nameOf(PodShape shape) {
      if (shape.gpuCount() == 0) {
        return "cpu";
      }
      return shape.isShare() ? "share" : shape.gpuCount() + "-gpu";
    }
  }

  /**
   * Time-weighted means over a stretch of the run.
   *
   * @param podsWaiting arrived, but not bound
   * @param podsStarting bound, but not ready
   * @param podsIdle kept ready by a pool, without a job
   * @param startingGpus held by pods that are not ready
   * @param idleGpus held by idle pods
   * @param nodes those that are paid for
   */
  public record Interval(
      double startS,
      double lengthS,
      double podsWaiting,
      double podsStarting,
      double podsRunning,
      double podsIdle,
      double allocatedPct,
      double fragmentedPct,
      double cpuAllocatedPct,
      double startingGpus,
      double idleGpus,
      double nodes) {}

  /** The share of all waiting that fell in the stage; null if no pod started. */
  public @Nullable Double stagePct(Stage stage) {
    Sample.Summary wait = waits.toReady();
    if (wait == null) {
      return null;
    }
    return wait.meanS() == 0 ? 0 : 100 * (stageMeanS.getOrDefault(stage, 0.0) / wait.meanS());
  }

  public double startupGpuHours() {
    return means.startingGpus() * means.lengthS() / 3600;
  }

  public double poolIdleGpuHours() {
    return means.idleGpus() * means.lengthS() / 3600;
  }
}
