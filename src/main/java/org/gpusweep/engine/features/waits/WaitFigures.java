package org.gpusweep.engine.features.waits;

import java.util.List;
import java.util.Objects;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Time;
import org.gpusweep.engine.spec.Type;

/** The figures of every replay with a clock. */
public final class WaitFigures implements Feature {
  public static final Key<Long> INTERVAL =
      Key.optional(
          "timeline_interval",
          Type.millis(1),
          "The step of the timeline. Without it, about 200 rows.");

  private static final Table<Long> WINDOW =
      Table.inRuns(List.of(Column.number("window_start_s", ms -> ms / 1000.0)));

  private static final Objective WAIT =
      new Objective(
          new Figure("wait_mean_s", "mean wait s", 1),
          Objective.Unit.SECONDS,
          "Mean wait",
          "mean wait",
          "the mean wait is %s",
          List.of(
              new Figure("wait_p95_s", "p95 wait s", 1),
              Figure.ALLOCATED_MEAN,
              Figure.UNPLACED,
              Figure.SATURATED,
              new Figure("agent_peak_cores", "agent cores", 2)),
          Need.NOTHING);

  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(INTERVAL);
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(
        WaitTables.FIGURES, WINDOW, WaitTables.SIZES, WaitTables.TIMELINE, WaitTables.STAGES);
  }

  @Override
  public List<Objective> objectives() {
    return List.of(WAIT);
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    long intervalMs = Objects.requireNonNullElse(settings.find(INTERVAL), 0L);
    Gauges gauges = new Gauges(run, intervalMs, replay.arrivals().expectedSpanMs());
    WaitStatistics waits = new WaitStatistics(run);
    run.listen(gauges);
    run.listen(waits);
    run.afterFirstPass(
        () -> {
          if (intervalMs > 0 && gauges.intervalMs() != intervalMs) {
            run.warn(
                "timeline_interval: widened to %s, as a timeline has at most %s rows"
                    .formatted(Time.format(gauges.intervalMs()), Gauges.MAX_ROWS));
          }
          Result result = run.result();
          result.put(
              WaitTables.FIGURES,
              List.of(
                  new QueuedResult(
                      waits.overall(),
                      waits.stageMeanS(),
                      run.clock().nowMs() / 1000.0,
                      gauges.means())));
          replay
              .arrivals()
              .windowStartMs()
              .ifPresent(
                  startMs -> {
                    result.put(WINDOW, List.of(startMs));
                    if (waits.bySize().isEmpty()) {
                      run.warn(
                          "window: no job arrives in one of the stretches, so its run has no figures");
                    }
                  });
          result.put(WaitTables.SIZES, waits.bySize());
          result.put(WaitTables.TIMELINE, gauges.timeline());
          result.put(WaitTables.STAGES, waits.stages());
        });
  }
}
