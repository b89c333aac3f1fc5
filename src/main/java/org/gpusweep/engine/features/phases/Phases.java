package org.gpusweep.engine.features.phases;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.gpusweep.engine.core.Caveats;
import org.gpusweep.engine.core.Inflation;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Population;
import org.gpusweep.engine.core.Replay;
import org.gpusweep.engine.core.Scenario;
import org.gpusweep.engine.scheduler.Reasons;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;

/** Records the first pass, then takes the run through the phases that its settings ask for. */
public final class Phases {
  public static final String CLONES = "clones";
  public static final String EVICTION = "eviction";
  public static final String RESCHEDULE = "reschedule";
  public static final String CLONES_AFTER = "clones_after";
  public static final String APPS = "apps";

  private final PhaseSettings settings;
  private final Scenario scenario;
  private final Replay replay;
  private final LiveCluster cluster;
  private final Ledger ledger;
  private final List<Move> moves = new ArrayList<>();

  private Phases(PhaseSettings settings, Scenario scenario, Replay replay) {
    this.settings = settings;
    this.scenario = scenario;
    this.replay = replay;
    cluster = replay.cluster();
    ledger = new Ledger(replay, settings.finalWaste());
  }

  /**
   * Refuses settings that no seed can run.
   *
   * @param originals the workload's ordinary pods before inflation
   */
  public static void check(PhaseSettings settings, boolean queued, List<Pod> originals) {
    Workload next = settings.newWorkload();
    if (queued
        && (settings.cloneRatio() > 1
            || needsSecondProbe(settings)
            || !settings.apps().isEmpty())) {
      throw new InputException(
          "clone_ratio, new_workload, deschedule and apps need replay: fill or events, since a"
              + " queued replay runs until its pods have left");
    }
    int newPods = next == null ? 0 : ordinary(next).size();
    if (next != null && newPods == 0) {
      throw new InputException("new_workload: it has no pods that could stand for the demand");
    }
    double clones = Clones.wanted(Math.max(originals.size(), newPods), settings.cloneRatio());
    if (clones > Inflation.MAX_PODS) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "clone_ratio: %s asks for %,.0f clones, and the limit is %,d",
              settings.cloneRatio(),
              clones,
              Inflation.MAX_PODS));
    }
  }

  /** Follows the first pass, which placed that workload. */
  public static PhaseResults run(
      PhaseSettings settings,
      Workload workload,
      Scenario scenario,
      Outcome firstPass,
      Replay replay) {
    Phases phases = new Phases(settings, scenario, replay);
    phases.follow(workload, firstPass);
    return new PhaseResults(phases.ledger.totals(), List.copyOf(phases.moves));
  }

  private void follow(Workload workload, Outcome firstPass) {
    ledger.close(Replay.SCHEDULE, "", firstPass.podsPlaced(), firstPass.podsUnplaced(), 0);
    List<Pod> demand = scenario.originals();
    probe(CLONES, demand);
    if (settings.newWorkload() != null) {
      demand = ordinary(settings.newWorkload());
      replay.expect(demand);
    }
    if (settings.deschedule() != null) {
      replay.begin(EVICTION);
      Budgets budgets = new Budgets(cluster, firstPass.unplaced());
      List<Placement> victims = Evictions.run(settings.deschedule(), budgets, replay);
      ledger.close(EVICTION, "", 0, 0, victims.size());
      reschedule(victims);
    }
    if (needsSecondProbe(settings)) {
      probe(CLONES_AFTER, demand);
    }
    for (App app : settings.apps()) {
      deploy(app, workload);
    }
  }

  private void deploy(App app, Workload workload) {
    List<Pod> wanted = Apps.podsOf(app, settings.appOrder(), cluster.nodes());
    List<Pod> pods =
        Repeats.without(wanted, workload, cluster.context().objects(), cluster.nodes());
    if (pods.size() < wanted.size()) {
      replay.warn(
          "app %s: the first pass already had %s of its controllers' pods, so they count once"
              .formatted(app.name(), wanted.size() - pods.size()));
    }
    List<Pod> unplaced = new ArrayList<>();
    schedule(APPS, app.name(), pods, unplaced);
    Caveats.warnOfGangs(pods, replay);
    Caveats.warnOfPreemption(unplaced, cluster.placements(), replay);
  }

  private void probe(String phase, List<Pod> demand) {
    if (settings.cloneRatio() > 1) {
      List<Pod> clones = Clones.draw(demand, settings.cloneRatio(), scenario, replay.random());
      if (clones.isEmpty()) {
        replay.warn(
            "clone_ratio: no clone was drawn, as the first pass's pods leave the cluster no CPU or"
                + " no GPU to ask for");
      }
      schedule(phase, "", clones, new ArrayList<>()).forEach(cluster::release);
    }
  }

  /** Gives the placements, and adds the other pods to {@code unplaced}. */
  private List<Placement> schedule(String phase, String app, List<Pod> pods, List<Pod> unplaced) {
    replay.begin(phase);
    List<Placement> placed = new ArrayList<>();
    for (Pod pod : pods) {
      Placement placement = replay.arrive(pod);
      if (placement != null) {
        placed.add(placement);
      } else {
        unplaced.add(pod);
      }
    }
    ledger.close(phase, app, placed.size(), pods.size() - placed.size(), 0);
    return placed;
  }

  private void reschedule(List<Placement> victims) {
    replay.begin(RESCHEDULE);
    boolean snapshot = Population.isSnapshot(scenario.originals());
    Reasons reasons = new Reasons(cluster.scheduler());
    int placed = 0;
    for (Placement from : victims) {
      Pod was = from.pod();
      // A hostname selector is its owner's rule, except in a snapshot, where it records a place.
      Pod pod =
          snapshot
              ? was.unpinned()
              : new Pod(was.name(), was.shape(), was.spec(), was.times(), Pin.NONE);
      Placement to = replay.arrive(pod);
      placed += to == null ? 0 : 1;
      moves.add(
          to == null
              ? new Move(pod, nodeOf(from), from.deviceList(), "", List.of(), reasons.of(pod))
              : new Move(pod, nodeOf(from), from.deviceList(), nodeOf(to), to.deviceList(), ""));
    }
    ledger.close(RESCHEDULE, "", placed, victims.size() - placed, 0);
  }

  private String nodeOf(Placement placement) {
    return cluster.nodes().get(placement.node()).name();
  }

  private static boolean needsSecondProbe(PhaseSettings settings) {
    return settings.newWorkload() != null || settings.deschedule() != null;
  }

  private static List<Pod> ordinary(Workload workload) {
    return workload.pods().stream().filter(Pod::isMovable).toList();
  }
}
