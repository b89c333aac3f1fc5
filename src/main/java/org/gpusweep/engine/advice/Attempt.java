package org.gpusweep.engine.advice;

import java.util.List;
import java.util.Set;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.kueue.QuotaKeys;
import org.gpusweep.engine.features.phases.PhaseTables;
import org.gpusweep.engine.features.phases.Phases;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.features.preemption.Preemption;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;

/** One seed of one setting, to be run with any number of added nodes. */
record Attempt(Simulator simulator, Settings settings) {

  /** Without a clock, every pod is demand: none may take another's place, or be held by a quota. */
  Attempt {
    if (!ScenarioKeys.CLOCK.isMet(settings)) {
      settings =
          settings
              .with(Preemption.KEY, Preemption.Mode.NONE)
              .with(QuotaKeys.ADMISSION, QuotaKeys.Admission.NONE);
    }
  }

  boolean placesEveryPod(int added) {
    return run(added, Set.of()).rows(PhaseTables.PHASES).stream()
        .allMatch(phase -> phase.podsUnplaced() == 0 || isProbe(phase.phase()));
  }

  Result run(int added, Set<String> keep, Listener... listeners) {
    return simulator.run(settings.with(WhatIf.COUNT, added), keep, listeners);
  }

  long seed() {
    return settings.get(ScenarioKeys.SEED);
  }

  /** The arrivals that a run with its placements kept could not place. */
  static List<Event> unplacedIn(Result result) {
    return result.rows(Placements.TABLE).stream()
        .filter(event -> event.kind() == Event.Kind.ARRIVE && event.node().isEmpty())
        .filter(event -> !isProbe(event.phase()))
        .toList();
  }

  /** Clones only measure the room that is left, so they need no place. */
  static boolean isProbe(String phase) {
    return phase.equals(Phases.CLONES) || phase.equals(Phases.CLONES_AFTER);
  }
}
