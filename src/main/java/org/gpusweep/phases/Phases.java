package org.gpusweep.phases;

import java.util.List;
import org.gpusweep.replay.Outcome;
import org.gpusweep.replay.Replay;
import org.gpusweep.replay.Scenario;

/** Records the first pass, then takes the run through the phases that its settings ask for. */
public final class Phases {
  private Phases() {}

  public static PhaseResults run(
      PhaseSettings settings, Scenario scenario, Outcome firstPass, Replay replay) {
    replay.observer().finished(Replay.SCHEDULE, replay.cluster());
    return new PhaseResults(
        List.of(
            PhaseTotals.of(
                Replay.SCHEDULE,
                firstPass.podsPlaced(),
                firstPass.podsUnplaced(),
                replay.cluster())));
  }
}
