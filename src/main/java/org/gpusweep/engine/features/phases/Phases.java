package org.gpusweep.engine.features.phases;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Protection;
import org.gpusweep.engine.core.Protections;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.queue.Newcomers;
import org.gpusweep.engine.scenario.Inflation;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;

/** Records the first pass, then takes the run through the phases that its settings ask for. */
public final class Phases implements Feature {
  public static final String CLONES = "clones";
  public static final String EVICTION = "eviction";
  public static final String RESCHEDULE = "reschedule";
  public static final String CLONES_AFTER = "clones_after";
  public static final String APPS = "apps";

  @Override
  public List<Key<?>> keys() {
    return PhaseKeys.KEYS;
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(PhaseTables.PHASES, PhaseTables.MOVES, PhaseTables.DESCHEDULED);
  }

  @Override
  public void check(Settings settings, Population pods) {
    if (ScenarioKeys.CLOCK.isMet(settings)
        && (PhaseKeys.probes(settings)
            || PhaseKeys.probesAgain(settings)
            || !settings.get(PhaseKeys.APPS).isEmpty())) {
      throw new InputException(
          "clone_ratio, new_workload, deschedule and apps need replay: fill or events, since a"
              + " queued replay runs until its pods have left");
    }
    Workload next = settings.contents(PhaseKeys.NEW_WORKLOAD);
    int newPods = next == null ? 0 : ordinary(next).size();
    if (next != null && newPods == 0) {
      throw new InputException("new_workload: it has no pods that could stand for the demand");
    }
    double ratio = settings.get(PhaseKeys.CLONE_RATIO);
    double clones = Clones.wanted(Math.max(pods.originals().size(), newPods), ratio);
    if (clones > Inflation.MAX_PODS) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "clone_ratio: %s asks for %,.0f clones, and the limit is %,d",
              ratio,
              clones,
              Inflation.MAX_PODS));
    }
  }

  @Override
  public List<Workload> workloads(Settings settings) {
    Stream<Workload> apps =
        settings.get(PhaseKeys.APPS).stream()
            .map(app -> app.contentsOn(settings.location()).workload());
    return Stream.concat(Stream.ofNullable(settings.contents(PhaseKeys.NEW_WORKLOAD)), apps)
        .map(Apps::withDaemonSetsDormant)
        .toList();
  }

  @Override
  public void follow(Settings settings, Scenario scenario, Run run) {
    Ledger ledger = new Ledger(run, settings.get(PhaseKeys.FINAL_WASTE));
    Outcome firstPass = run.outcome();
    ledger.close("", firstPass.podsPlaced(), firstPass.podsUnplaced(), 0);
    List<Pod> demand = scenario.originals();
    Clones.probe(CLONES, demand, settings, scenario, ledger);
    Workload next = settings.contents(PhaseKeys.NEW_WORKLOAD);
    if (next != null) {
      demand = ordinary(next);
      run.cluster().expect(demand);
    }
    if (settings.find(PhaseKeys.DESCHEDULER) != null) {
      deschedule(settings, scenario, firstPass.unplaced(), ledger);
    }
    if (PhaseKeys.probesAgain(settings)) {
      Clones.probe(CLONES_AFTER, demand, settings, scenario, ledger);
    }
    settings.get(PhaseKeys.APPS).forEach(app -> Apps.deploy(app, settings, ledger));
  }

  private static void deschedule(
      Settings settings, Scenario scenario, List<Pod> unplaced, Ledger ledger) {
    Run run = ledger.run;
    run.begin(EVICTION);
    boolean snapshot = Population.isSnapshot(scenario.originals());
    // In simon's files a bare pod stands for a job, as a trace's row does.
    boolean simons =
        snapshot || scenario.nodes().stream().allMatch(node -> node.type().gpuResource().isEmpty());
    Predicate<Pod> remade = pod -> simons || pod.spec().disruption().remade();
    Protections protections = new Protections(run.cluster(), unplaced);
    Map<Protection, Integer> spared = new EnumMap<>(Protection.class);
    run.cluster().placements().stream()
        .map(Placement::pod)
        .filter(Pod::isMovable)
        .map(pod -> protections.of(pod, remade.test(pod)))
        .filter(Objects::nonNull)
        .forEach(protection -> spared.merge(protection, 1, Integer::sum));
    List<Placement> victims = Evictions.run(settings, protections, remade, run);
    ledger.close("", 0, 0, victims.size());
    reschedule(victims, snapshot, ledger);
    List<Pod> unblocked = Newcomers.thatFit(unplaced, run.cluster());
    run.result()
        .put(PhaseTables.DESCHEDULED, List.of(new PhaseTables.Descheduled(spared, unblocked)));
  }

  private static void reschedule(List<Placement> victims, boolean snapshot, Ledger ledger) {
    Run run = ledger.run;
    LiveCluster cluster = run.cluster();
    run.begin(RESCHEDULE);
    List<Move> moves = new ArrayList<>();
    for (Placement from : victims) {
      Pod was = from.pod();
      // A hostname selector is its owner's rule, except in a snapshot, where it records a place.
      Pod pod =
          snapshot
              ? was.unpinned()
              : new Pod(was.name(), was.shape(), was.spec(), was.times(), Pin.NONE);
      Task task = ledger.playAlone(pod);
      Placement to = task.isPlaced() ? task.placement() : null;
      moves.add(
          new Move(
              moves.size(),
              pod,
              cluster.nodeOf(from),
              cluster.gpusOf(from),
              to == null ? "" : cluster.nodeOf(to),
              to == null ? List.of() : cluster.gpusOf(to),
              to == null ? cluster.whyUnplaced(pod) : ""));
    }
    long placed = moves.stream().filter(Move::placedAgain).count();
    ledger.close("", placed, moves.size() - placed, 0);
    run.result().put(PhaseTables.MOVES, moves);
  }

  private static List<Pod> ordinary(Workload workload) {
    return workload.pods().stream().filter(Pod::isMovable).toList();
  }
}
