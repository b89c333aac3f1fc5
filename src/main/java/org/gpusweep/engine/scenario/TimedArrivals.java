package org.gpusweep.engine.scenario;

import java.util.List;
import org.gpusweep.engine.core.Arrivals;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;

/** The arrivals of a replay with a clock. */
public interface TimedArrivals extends Arrivals {
  List<Key<?>> KEYS =
      List.of(Durations.MAX, Durations.DEFAULT, PoissonArrivals.LENGTH, PoissonArrivals.WARM_UP);

  /** A Poisson stream with inflation, or else the workload's own pods. */
  static TimedArrivals of(Settings settings, Scenario scenario, Run run) {
    if (settings.find(ScenarioKeys.INFLATION) == null) {
      Roster roster = new Roster(scenario.arrivals(), run.cluster().placements());
      return new TraceArrivals(roster, new Durations(settings));
    }
    return new PoissonArrivals(settings, scenario, run);
  }

  Roster roster();

  /** About how long the run will be, from the inputs and settings alone. */
  double expectedSpanMs();

  /** The time on the workload's own clock at which the run starts, or {@link PodTimes#UNKNOWN}. */
  long originMs();
}
