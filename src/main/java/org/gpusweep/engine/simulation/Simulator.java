package org.gpusweep.engine.simulation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.gpusweep.engine.core.FirstPass;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.engine.core.Inflation;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Observer;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.core.Population;
import org.gpusweep.engine.core.Replay;
import org.gpusweep.engine.core.Residents;
import org.gpusweep.engine.core.Scenario;
import org.gpusweep.engine.core.SchedulerFactory;
import org.gpusweep.engine.features.phases.PhaseResults;
import org.gpusweep.engine.features.phases.Phases;
import org.gpusweep.engine.queue.QueuedReplay;
import org.gpusweep.engine.queue.QueuedResult;
import org.gpusweep.engine.rules.filters.DaemonPods;
import org.gpusweep.engine.rules.scores.PolicyCheck;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.SideStream;
import org.gpusweep.model.Workload;

/** Turns settings into a result. It keeps nothing between runs, so threads may share one. */
public final class Simulator {
  private final Registry registry;
  private final Engine engine;

  public Simulator(Registry registry) {
    this(registry, Engine.CACHED);
  }

  public Simulator(Registry registry, Engine engine) {
    this.registry = registry;
    this.engine = engine;
  }

  /** Throws an {@link InputException} for settings that no seed can run. */
  public void check(Settings settings) {
    PolicyCheck.check(settings.policy(), registry);
    settings.whatIf().check(settings.cluster());
    Population pods = Population.of(settings.cluster(), settings.workload(), settings.repack());
    Phases.check(settings.phases(), settings.replay() == ReplayMode.QUEUED, pods.originals());
    long capacity = settings.cluster().capacityMilli();
    if (settings.replay() == ReplayMode.QUEUED) {
      ClusterObjects objects = objectsOf(settings, List.of(settings.workload()));
      long fixedMilli = pods.fixedMilli(objects, settings.cluster().nodes());
      QueuedReplay.check(
          settings.queue(), pods.workload(), fixedMilli, capacity, settings.inflation());
    } else if (settings.inflation() != null) {
      Inflation.check(settings.inflation(), capacity, pods.originals());
    }
  }

  public Result run(Settings settings, Set<Keep> keep) {
    return run(settings, keep, Observer.NONE);
  }

  public Result run(Settings settings, Set<Keep> keep, Observer observer) {
    List<Workload> workloads = new ArrayList<>(List.of(settings.workload()));
    workloads.addAll(settings.phases().workloads());
    ClusterObjects objects = objectsOf(settings, workloads);
    GoRandom random = new GoRandom(settings.seed());
    Scenario scenario = scenario(settings, objects, random);
    LiveCluster cluster = emptyCluster(settings, scenario, objects, workloads);
    Replay replay = new Replay(cluster, random, observer, keep.contains(Keep.PLACEMENTS));
    settings.cluster().warnings().forEach(replay::warn);
    workloads.forEach(workload -> workload.warnings().forEach(replay::warn));
    Residents.seat(scenario.residents(), replay);

    Double inflation = settings.inflation();
    QueuedResult queued = null;
    Outcome outcome;
    if (settings.replay() == ReplayMode.QUEUED) {
      boolean stages = keep.contains(Keep.STAGES);
      queued =
          QueuedReplay.run(settings.queue(), scenario, replay, inflation, settings.seed(), stages);
      outcome = queued.outcome();
    } else {
      boolean departures = settings.replay() == ReplayMode.EVENTS;
      outcome = FirstPass.run(scenario, replay, departures, inflation == null ? 0 : inflation);
    }
    PhaseResults phases =
        Phases.run(settings.phases(), settings.workload(), scenario, outcome, replay);
    List<Result.FinalNode> nodes = new ArrayList<>();
    for (int node = 0; keep.contains(Keep.NODES) && node < cluster.nodes().size(); node++) {
      nodes.add(new Result.FinalNode(cluster.nodes().get(node), cluster.state(node)));
    }
    return new Result(outcome, phases, queued, replay.events(), nodes, replay.warnings());
  }

  private static ClusterObjects objectsOf(Settings settings, List<Workload> workloads) {
    ClusterObjects objects = settings.cluster().objects();
    for (Workload workload : workloads) {
      objects = objects.plus(workload.objects());
    }
    return objects;
  }

  private static Scenario scenario(Settings settings, ClusterObjects objects, GoRandom random) {
    Population pods = Population.of(settings.cluster(), settings.workload(), settings.repack());
    Double inflation = settings.replay() == ReplayMode.QUEUED ? null : settings.inflation();
    Scenario drawn =
        settings
            .whatIf()
            .apply(
                Scenario.draw(
                    settings.cluster(), objects, pods, settings.order(), inflation, random));
    List<Pod> daemons = new ArrayList<>(drawn.daemons());
    daemons.addAll(DaemonPods.missing(objects, drawn.nodes()));
    // The pods that a what-if displaced find their nodes after the DaemonSet pods.
    daemons.sort(Comparator.comparing(Pod::isOrdinary));
    Scenario whole =
        new Scenario(
            drawn.nodes(),
            drawn.residents(),
            daemons,
            drawn.arrivals(),
            drawn.originals(),
            drawn.baseCapacityMilli(),
            drawn.fixedMilli());
    return settings.replay() == ReplayMode.QUEUED
        ? QueuedReplay.prepare(settings.queue(), whole)
        : whole;
  }

  private LiveCluster emptyCluster(
      Settings settings, Scenario scenario, ClusterObjects objects, List<Workload> workloads) {
    List<Pod> everyPod = new ArrayList<>(settings.cluster().residents());
    everyPod.addAll(scenario.daemons());
    workloads.forEach(workload -> everyPod.addAll(workload.pods()));
    SchedulerFactory factory =
        new SchedulerFactory(
            registry,
            engine,
            settings.policy(),
            settings.typicalPods(),
            scenario.nodes(),
            objects,
            everyPod,
            SideStream.of(settings.seed(), "policy"));
    return new LiveCluster(factory, scenario.originals());
  }
}
