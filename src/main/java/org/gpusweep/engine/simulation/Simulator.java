package org.gpusweep.engine.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.gpusweep.engine.core.Draws;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.SchedulerFactory;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.features.energy.Power;
import org.gpusweep.engine.queue.FirstPass;
import org.gpusweep.engine.rules.filters.DaemonPods;
import org.gpusweep.engine.rules.filters.Filters;
import org.gpusweep.engine.rules.scores.PolicyCheck;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodePresence;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Priorities;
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
    Population pods = Population.of(settings);
    Features.of(settings).forEach(feature -> feature.check(settings, pods));
    Scenario.check(settings, objectsOf(settings, List.of(settings.workload())), pods);
  }

  /** The workload, and those that features add to it. */
  public static List<Workload> workloadsOf(Settings settings) {
    List<Workload> workloads = new ArrayList<>(List.of(settings.workload()));
    Features.of(settings).forEach(feature -> workloads.addAll(feature.workloads(settings)));
    return workloads;
  }

  /** Runs, and keeps those of the tables that are written on request. */
  public Result run(Settings settings, Set<String> keep, Listener... listeners) {
    try {
      return play(settings, keep, listeners);
    } catch (InputException | OutOfMemoryError notItsFault) {
      throw notItsFault;
    } catch (Throwable fault) { // A plugin in Scala or Kotlin can throw anything.
      Optional<Culprit> culprit = Culprit.on(fault.getStackTrace(), registry.users());
      if (culprit.isPresent()) {
        throw new RunException(culprit.get(), fault);
      }
      throw fault;
    }
  }

  private Result play(Settings settings, Set<String> keep, Listener... listeners) {
    List<Feature> features = Features.of(settings);
    List<Workload> workloads = workloadsOf(settings);
    ClusterObjects objects = objectsOf(settings, workloads);
    long seed = settings.get(ScenarioKeys.SEED);
    GoRandom random = new GoRandom(seed);
    Scenario scenario = Scenario.draw(settings, objects, random);
    for (Feature feature : features) {
      scenario = feature.prepare(settings, scenario);
    }

    LiveCluster cluster = emptyCluster(settings, scenario, objects, workloads);
    Run run = new Run(cluster, random, new Draws(seed), new Result(keep));
    settings.cluster().warnings().forEach(run::warn);
    workloads.forEach(workload -> workload.warnings().forEach(run::warn));
    WhatIf.of(settings).warning(scenario.residents(), objects).ifPresent(run::warn);
    run.expect(Priorities.of(scenario.residents()).and(Priorities.of(scenario.daemons())));
    workloads.forEach(workload -> run.expect(workload.priorities()));
    Arrays.stream(listeners).forEach(run::listen);
    features.forEach(feature -> feature.install(settings, run));

    FirstPass.play(
        settings,
        scenario,
        run,
        replay -> features.forEach(feature -> feature.start(settings, run, replay)));
    run.endFirstPass();
    for (Feature feature : features) {
      feature.follow(settings, scenario, run);
    }
    features.forEach(feature -> feature.end(settings, run));
    return run.result();
  }

  private static ClusterObjects objectsOf(Settings settings, List<Workload> workloads) {
    ClusterObjects objects = settings.cluster().objects();
    for (Workload workload : workloads) {
      objects = objects.plus(workload.objects());
    }
    return objects;
  }

  private LiveCluster emptyCluster(
      Settings settings, Scenario scenario, ClusterObjects objects, List<Workload> workloads) {
    List<Pod> everyPod = new ArrayList<>(settings.cluster().residents());
    everyPod.addAll(scenario.daemons());
    workloads.forEach(workload -> everyPod.addAll(workload.pods()));
    List<Node> nodes = scenario.nodes();
    int own = nodes.size() - (int) NodeGroups.size(settings);
    everyPod.addAll(DaemonPods.missing(objects, nodes.subList(own, nodes.size())));
    SchedulerFactory factory =
        new SchedulerFactory(
            registry,
            engine,
            settings.policy(),
            settings.find(Filters.USERS),
            ScenarioKeys.typicalPods(settings),
            nodes,
            objects,
            everyPod,
            SideStream.of(settings.get(ScenarioKeys.SEED), "policy"),
            Power.wattsOf(settings),
            new NodePresence(own, nodes.size()));
    return new LiveCluster(factory, scenario.originals());
  }
}
