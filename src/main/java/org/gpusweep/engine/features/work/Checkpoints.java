package org.gpusweep.engine.features.work;

import static org.gpusweep.engine.spec.Column.number;

import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Type;

/** What a stopped job keeps, and what that costs. */
public final class Checkpoints implements Feature {
  static final Key<Long> INTERVAL =
      Key.optional(
          "checkpoint_interval",
          Type.millis(1),
          "The work between two checkpoints. Without it, a stopped job starts from zero.");
  static final Key<Long> WRITE =
      Key.of("checkpoint_time", Type.millis(0), 0L, "The time to write one checkpoint.")
          .needsAnyOf(INTERVAL);
  static final Key<Long> RESTART =
      Key.of(
          "restart_time",
          Type.millis(0),
          0L,
          "The time that a stopped job spends on its new nodes before it works again.");

  public static final Table<GpuHours> FIGURES =
      Table.inRuns(
          List.of(
              Column.<GpuHours>number("useful_gpu_hours", GpuHours::useful).inSummary(),
              Column.<GpuHours>number("lost_gpu_hours", GpuHours::lost).inSummary(),
              number("restart_gpu_hours", GpuHours::restart),
              number("checkpoint_gpu_hours", GpuHours::checkpoint)));

  /** The parts add up to the GPU time of the running pods that count. */
  public record GpuHours(double useful, double lost, double restart, double checkpoint) {}

  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(INTERVAL, WRITE, RESTART);
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES);
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    WorkLedger ledger = new WorkLedger(settings, run);
    run.paceBy(ledger);
    run.afterFirstPass(() -> run.result().put(FIGURES, List.of(ledger.close())));
  }
}
