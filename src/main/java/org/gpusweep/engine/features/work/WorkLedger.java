package org.gpusweep.engine.features.work;

import java.util.IdentityHashMap;
import java.util.Objects;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.Pace;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.PodShape;

/**
 * Paces pods and books their time. A pod first pays for its restart, if it is one. Then it works
 * for an interval and writes a checkpoint, again and again. None is written when the work is done.
 */
final class WorkLedger implements Pace {
  private static final double MILLI_MS_PER_HOUR = 3_600_000.0 * PodShape.WHOLE_GPU;

  private final Run run;
  private final long intervalMs;
  private final long writeMs;
  private final long restartMs;

  // GPU milli times milliseconds.
  private double useful;
  private double lost;
  private double restarting;
  private double writing;
  private boolean anyStopped;

  /** What was left of a restart when the pod was suspended. */
  private final IdentityHashMap<Task, Long> owedMs = new IdentityHashMap<>();

  WorkLedger(Settings settings, Run run) {
    this.run = run;
    intervalMs = Objects.requireNonNullElse(settings.find(Checkpoints.INTERVAL), Clock.END_MS);
    writeMs = settings.get(Checkpoints.WRITE);
    restartMs = settings.get(Checkpoints.RESTART);
  }

  @Override
  public long spanMs(Task task) {
    long leftMs = task.arrival().durationMs() - task.doneMs();
    long checkpoints = Math.max(0, leftMs - 1) / intervalMs;
    if ((double) checkpoints * writeMs > Clock.END_MS) {
      throw Clock.overflow();
    }
    return restartOf(task) + leftMs + checkpoints * writeMs;
  }

  @Override
  public long keptMs(Task task, Cause cause) {
    anyStopped |= cause != Cause.FINISHED;
    boolean frozen = cause == Cause.SUSPENDED && intervalMs == Clock.END_MS;
    long leftMs = restartOf(task) - (run.clock().nowMs() - task.startMs());
    long keptMs = book(task, frozen || cause == Cause.FINISHED);
    if (frozen && leftMs > 0) {
      owedMs.put(task, leftMs);
    } else if (task.resumes()) {
      owedMs.remove(task);
    }
    return keptMs;
  }

  /** Each suspension costs a whole restart, as in the simulators of Tiresias and Helios. */
  private long restartOf(Task task) {
    return task.resumes() ? restartMs + owedMs.getOrDefault(task, 0L) : 0;
  }

  /** What still runs at the end has lost nothing. */
  Checkpoints.GpuHours close() {
    for (Placement placement : run.cluster().placements()) {
      if (placement.task().isTimed() && placement.task().isRunning()) {
        book(placement.task(), true);
      }
    }
    if (!anyStopped && (restartMs > 0 || intervalMs < Clock.END_MS)) {
      run.warn(
          "no running job was stopped, so no checkpoint was used and no restart_time was spent");
    }
    return new Checkpoints.GpuHours(
        useful / MILLI_MS_PER_HOUR,
        lost / MILLI_MS_PER_HOUR,
        restarting / MILLI_MS_PER_HOUR,
        writing / MILLI_MS_PER_HOUR);
  }

  private long book(Task task, boolean keepsAll) {
    long ranMs = run.clock().nowMs() - task.startMs();
    long restartedMs = Math.min(ranMs, restartOf(task));
    long cycles = (ranMs - restartedMs) / (intervalMs + writeMs);
    long unsavedMs = Math.min(intervalMs, (ranMs - restartedMs) % (intervalMs + writeMs));
    long workedMs = cycles * intervalMs + unsavedMs;
    long keptMs = keepsAll ? workedMs : cycles * intervalMs;
    double milli = task.arrival().counted() ? task.heldMilli() : 0;
    useful += milli * keptMs;
    lost += milli * (workedMs - keptMs);
    if (workedMs > keptMs) {
      run.tell(listener -> listener.lost(task, milli * (workedMs - keptMs)));
    }
    restarting += milli * restartedMs;
    writing += milli * (ranMs - restartedMs - workedMs);
    return keptMs;
  }
}
