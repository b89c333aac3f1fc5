package org.gpusweep.engine.scenario;

import java.util.List;
import java.util.OptionalLong;
import org.gpusweep.engine.core.Arrivals;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;

/** The arrivals of a replay with a clock. */
public interface TimedArrivals extends Arrivals {
  static List<Key<?>> keys() {
    return List.of(
        Durations.MAX,
        Durations.DEFAULT,
        PoissonArrivals.LENGTH,
        PoissonArrivals.WARM_UP,
        Stretch.RATE,
        Stretch.WINDOW,
        Stretch.MARGIN);
  }

  /** A Poisson stream with inflation, or else the workload's own pods. */
  static TimedArrivals of(Settings settings, Scenario scenario, Run run) {
    Durations.warnOfUnstarted(scenario.arrivals(), run);
    if (settings.find(ScenarioKeys.INFLATION) == null) {
      Roster roster = new Roster(scenario.arrivals(), run.cluster().placements());
      return new TraceArrivals(settings, roster);
    }
    return new PoissonArrivals(settings, scenario, run);
  }

  /** How many windows the seeds take turns at; empty without {@code window}. */
  static OptionalLong windows(Settings settings) {
    Long lengthMs = settings.find(Stretch.WINDOW);
    return lengthMs == null || !ScenarioKeys.CLOCK.and(Stretch.WINDOW.need()).isMet(settings)
        ? OptionalLong.empty()
        : OptionalLong.of(
            Stretch.count(lengthMs, TraceArrivals.spanMs(Population.of(settings).workload())));
  }

  Roster roster();

  /**
   * Whether jobs come at their recorded times, so that their waits compare with the recorded ones.
   */
  default boolean isAsRecorded() {
    return false;
  }

  /** Where the run's window starts, from the trace's first arrival. */
  default OptionalLong windowStartMs() {
    return OptionalLong.empty();
  }

  /** About how long the run will be, from the inputs and settings alone. */
  double expectedSpanMs();

  /** The time on the workload's own clock at which the run starts, or {@link PodTimes#UNKNOWN}. */
  long originMs();
}
