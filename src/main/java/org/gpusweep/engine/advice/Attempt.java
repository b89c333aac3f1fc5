package org.gpusweep.engine.advice;

import java.util.List;
import java.util.Set;
import org.gpusweep.engine.core.Event;
import org.gpusweep.engine.core.Observer;
import org.gpusweep.engine.features.phases.Phases;
import org.gpusweep.engine.simulation.Keep;
import org.gpusweep.engine.simulation.Result;
import org.gpusweep.engine.simulation.Settings;
import org.gpusweep.engine.simulation.Simulator;

/** One seed of one setting, to be run with any number of added nodes. */
record Attempt(Simulator simulator, Settings settings) {

  boolean placesEveryPod(int added) {
    return run(added, Set.of(), Observer.NONE).phases().totals().stream()
        .allMatch(phase -> phase.podsUnplaced() == 0 || isProbe(phase.phase()));
  }

  Result run(int added, Set<Keep> keep, Observer observer) {
    Settings changed = settings.toBuilder().whatIf(settings.whatIf().withAddedCount(added)).build();
    return simulator.run(changed, keep, observer);
  }

  /** The arrivals that a run with its placements kept could not place. */
  static List<Event> unplacedIn(Result result) {
    return result.events().stream()
        .filter(event -> event.kind() == Event.Kind.ARRIVE && event.node().isEmpty())
        .filter(event -> !isProbe(event.phase()))
        .toList();
  }

  /** Clones only measure the room that is left, so they need no place. */
  static boolean isProbe(String phase) {
    return phase.equals(Phases.CLONES) || phase.equals(Phases.CLONES_AFTER);
  }
}
