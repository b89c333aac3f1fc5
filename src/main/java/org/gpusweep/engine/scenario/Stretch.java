package org.gpusweep.engine.scenario;

import java.util.Objects;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Time;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.InputException;

/**
 * The part of a trace that a run replays, in milliseconds from the trace's first arrival.
 *
 * @param countedFromMs jobs before this only fill the cluster
 * @param countedUntilMs jobs from this on only compete with those that still wait
 */
record Stretch(long fromMs, long countedFromMs, long countedUntilMs, long untilMs) {
  private static final Need RECORDED =
      new Need(
          "recorded arrivals, which inflation replaces",
          settings -> settings.find(ScenarioKeys.INFLATION) == null);

  static final Key<Double> RATE =
      Key.of(
              "arrival_rate",
              Type.number(0.001, 1000),
              1.0,
              "Multiplies the rate of the recorded arrivals.")
          .needs(RECORDED);
  static final Key<Long> WINDOW =
      Key.optional(
              "window",
              Type.millis(1),
              "Each seed replays another stretch of the trace, of this length.")
          .needs(RECORDED);
  static final Key<Long> MARGIN =
      Key.optional(
              "window_margin",
              Type.millis(0),
              "How much is replayed before and after a window without counting. Without it, the window's length.")
          .needsAnyOf(WINDOW);

  private static final Stretch ALL = new Stretch(0, 0, Clock.NEVER, Clock.NEVER);

  /** Windows lie end to end, so that no two share a job. Seeds take them in turn. */
  static Stretch of(Settings settings, long spanMs) {
    Long lengthMs = settings.find(WINDOW);
    if (lengthMs == null) {
      return ALL;
    }
    long marginMs = Objects.requireNonNullElse(settings.find(MARGIN), lengthMs);
    long startMs =
        lengthMs * Math.floorMod(settings.get(ScenarioKeys.SEED) - 1, count(lengthMs, spanMs));
    return new Stretch(
        startMs - marginMs, startMs, startMs + lengthMs, startMs + lengthMs + marginMs);
  }

  /**
   * The last window is cut short by the end of the trace, and is left out if under half is there.
   */
  static long count(long lengthMs, long spanMs) {
    long count = (spanMs + lengthMs / 2) / lengthMs;
    if (count == 0) {
      throw new InputException(
          "window: %s is far longer than the trace, whose arrivals span %s"
              .formatted(Time.format(lengthMs), Time.format(spanMs)));
    }
    return count;
  }
}
