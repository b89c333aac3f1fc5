package org.gpusweep.engine.simulation;

import java.util.List;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.features.agent.NodeAgent;
import org.gpusweep.engine.features.autoscale.Autoscaling;
import org.gpusweep.engine.features.controllers.Controllers;
import org.gpusweep.engine.features.cost.Bill;
import org.gpusweep.engine.features.cost.HourlyCost;
import org.gpusweep.engine.features.curves.Curves;
import org.gpusweep.engine.features.energy.Energy;
import org.gpusweep.engine.features.energy.Power;
import org.gpusweep.engine.features.energy.PowerFigures;
import org.gpusweep.engine.features.failures.NodeFailures;
import org.gpusweep.engine.features.idle.IdleGpus;
import org.gpusweep.engine.features.idle.NodeMap;
import org.gpusweep.engine.features.jobs.JobFigures;
import org.gpusweep.engine.features.kueue.KueueQuotas;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.partitions.Partitions;
import org.gpusweep.engine.features.phases.Phases;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.features.pools.RunnerPools;
import org.gpusweep.engine.features.preemption.Preemption;
import org.gpusweep.engine.features.startup.StartupStages;
import org.gpusweep.engine.features.waits.WaitFigures;
import org.gpusweep.engine.features.work.Checkpoints;
import org.gpusweep.engine.queue.Disciplines;
import org.gpusweep.engine.rules.filters.Filters;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.TimedArrivals;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;

/** The one list of features. Its order is that of hooks, settings, tables and columns. */
public final class Features {
  private static final List<Feature> ALL =
      List.of(
          Feature.ofKeys(Need.NOTHING, ScenarioKeys.KEYS),
          Feature.ofKeys(Need.NOTHING, List.of(Filters.USERS)),
          new Curves(),
          new Totals(),
          new IdleGpus(),
          new NodeMap(),
          new Placements(),
          new Phases(),
          Feature.ofKeys(Need.NOTHING, WhatIf.KEYS),
          new Partitions(),
          Feature.ofKeys(ScenarioKeys.CLOCK, Disciplines.KEYS),
          Feature.ofKeys(ScenarioKeys.CLOCK, TimedArrivals.keys()),
          new WaitFigures(),
          new RunnerPools(),
          new Controllers(),
          new StartupStages(),
          new NodeAgent(),
          new Checkpoints(),
          new JobFigures(),
          new Preemption(),
          new KueueQuotas(),
          new NodeFailures(),
          new Autoscaling(),
          new Bill(),
          new HourlyCost(),
          new Energy(),
          new Power(),
          new PowerFigures());

  private Features() {}

  /** Those that take part in a run. */
  public static List<Feature> of(Settings settings) {
    return ALL.stream().filter(feature -> feature.need().isMet(settings)).toList();
  }

  /** Each with its feature's need as well as its own. */
  public static List<Key<?>> keys() {
    return ALL.stream()
        .<Key<?>>flatMap(feature -> feature.keys().stream().map(key -> key.needs(feature.need())))
        .toList();
  }

  /** The parts of {@code runs} among them. */
  public static List<Table<?>> tables() {
    return ALL.stream().flatMap(feature -> feature.tables().stream()).toList();
  }

  /** The need of the feature that declares a table. */
  public static Need needOf(Table<?> table) {
    return ALL.stream()
        .filter(feature -> feature.tables().contains(table))
        .findAny()
        .orElseThrow()
        .need();
  }

  public static List<Objective> objectives() {
    return ALL.stream().flatMap(feature -> feature.objectives().stream()).distinct().toList();
  }

  /** What runs with these settings are ranked by. */
  public static Objective objectiveOf(Settings settings) {
    return of(settings).stream()
        .flatMap(feature -> feature.objectives().stream())
        .filter(objective -> objective.need().isMet(settings))
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }
}
