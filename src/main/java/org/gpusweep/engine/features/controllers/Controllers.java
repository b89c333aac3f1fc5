package org.gpusweep.engine.features.controllers;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.Inflation;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.UnmadePods;
import org.gpusweep.model.Workload;

/** In a queued replay, makes a controller's further pods as others end, and keeps its deadlines. */
public final class Controllers implements Feature {
  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public void check(Settings settings, Population pods) {
    long count = unmade(settings).stream().mapToLong(UnmadePods::count).sum();
    if (count > Inflation.MAX_PODS) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "replay: the Jobs have %,d completions left, and the limit is %,d",
              count,
              Inflation.MAX_PODS));
    }
  }

  @Override
  public List<Workload> workloads(Settings settings) {
    List<Pod> firsts = unmade(settings).stream().map(UnmadePods::first).toList();
    return firsts.isEmpty() ? List.of() : List.of(Workload.of(firsts));
  }

  /** They arrive with their Job, and wait at the gate until they may exist. */
  @Override
  public Scenario prepare(Settings settings, Scenario scenario) {
    if (unmade(settings).isEmpty()) {
      return scenario;
    }
    List<Pod> arrivals = new ArrayList<>(scenario.arrivals());
    for (UnmadePods unmade : unmade(settings)) {
      Pod first = unmade.first();
      for (int i = 0; i < unmade.count(); i++) {
        String name = unmade.quota().isEmpty() ? first.name() + "-" + i : first.name();
        arrivals.add(new Pod(name, first.shape(), first.spec(), first.times(), first.pin()));
      }
    }
    return new Scenario(
        scenario.nodes(),
        scenario.residents(),
        scenario.daemons(),
        arrivals,
        scenario.originals(),
        scenario.fixedMilli());
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    boolean ofJobs = !isStream(settings);
    if (replay.arrivals().roster().pods().stream()
        .map(pod -> pod.spec().rules().control())
        .anyMatch(
            each ->
                each.deadlineMs() > 0
                    || !each.charges().isEmpty()
                    || !each.job().name().isEmpty())) {
      Deadlines deadlines = new Deadlines(run);
      CreationGate gate = new CreationGate(run, ofJobs ? deadlines : null);
      run.admitThrough(gate);
      run.listen(gate);
      run.listen(deadlines);
      run.afterFirstPass(deadlines::warn);
    }
  }

  /** A stream's copies are new work, and no part of the Job whose pod they copy. */
  private static List<UnmadePods> unmade(Settings settings) {
    return settings.workload().unmade().stream()
        .filter(each -> !isStream(settings) || !each.quota().isEmpty())
        .toList();
  }

  private static boolean isStream(Settings settings) {
    return settings.find(ScenarioKeys.INFLATION) != null;
  }
}
