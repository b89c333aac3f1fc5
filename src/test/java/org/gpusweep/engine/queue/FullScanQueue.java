package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.engine.queue.Runs.stages;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.SchedulerFactory;
import org.gpusweep.engine.features.waits.PodStages;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Pod;
import org.gpusweep.model.SideStream;
import org.gpusweep.testing.Setup;

/**
 * The oracle for the queues: it keeps one list, and scans it from the front after every change. It
 * takes pods with creation times and durations, and gangs that are bound whole.
 */
final class FullScanQueue {
  private final LiveCluster cluster;
  private final boolean fifo;
  private final List<List<Pod>> waiting = new ArrayList<>();
  private final Set<List<Pod>> blockNobody = new HashSet<>();
  private final TreeMap<Long, List<Placement>> departures = new TreeMap<>();
  private final Map<String, String> bindings = new TreeMap<>();

  private FullScanQueue(LiveCluster cluster, boolean fifo) {
    this.cluster = cluster;
    this.fifo = fifo;
  }

  static void assertSameBindings(Setup settings) {
    Map<String, String> bindings = new TreeMap<>();
    for (PodStages pod : stages(Runs.run(settings, Set.of("stages")))) {
      if (pod.started()) {
        bindings.put(pod.pod().name(), pod.boundMs() + " " + pod.node());
      }
    }
    assertThat(bindings)
        .as("seed %d", settings.build().get(ScenarioKeys.SEED))
        .isEqualTo(bindings(settings.build()));
  }

  /** When and where each pod is bound, by name, for a workload whose first pod arrives at 0. */
  private static Map<String, String> bindings(Settings settings) {
    long seed = settings.get(ScenarioKeys.SEED);
    Scenario scenario = Scenario.draw(settings, ClusterObjects.NONE, new GoRandom(seed));
    SchedulerFactory factory =
        new SchedulerFactory(
            Registry.builtIn(),
            Engine.PLAIN,
            settings.policy(),
            ScenarioKeys.typicalPods(settings),
            scenario.nodes(),
            ClusterObjects.NONE,
            scenario.arrivals(),
            SideStream.of(seed, "policy"));
    LiveCluster cluster = new LiveCluster(factory, scenario.originals());
    FullScanQueue queue =
        new FullScanQueue(cluster, settings.get(WaitingQueue.RULE) == WaitingQueue.Rule.FIFO);
    queue.play(scenario.arrivals());
    return queue.bindings;
  }

  private void play(List<Pod> pods) {
    Map<String, List<Pod>> units = new LinkedHashMap<>();
    for (Pod pod : pods) {
      String gang = pod.spec().gang().name();
      units.computeIfAbsent(gang.isEmpty() ? pod.name() : gang, name -> new ArrayList<>()).add(pod);
    }
    TreeMap<Long, List<List<Pod>>> arrivals = new TreeMap<>();
    for (List<Pod> unit : units.values()) {
      List<Placement> trial = placeAll(unit);
      if (trial.isEmpty()) {
        blockNobody.add(unit);
      }
      trial.forEach(cluster::release);
      arrivals
          .computeIfAbsent(unit.get(0).times().creationMs(), time -> new ArrayList<>())
          .add(unit);
    }
    while (!arrivals.isEmpty() || !departures.isEmpty()) {
      long now =
          Math.min(
              arrivals.isEmpty() ? Long.MAX_VALUE : arrivals.firstKey(),
              departures.isEmpty() ? Long.MAX_VALUE : departures.firstKey());
      departures.getOrDefault(now, List.of()).forEach(cluster::release);
      departures.remove(now);
      waiting.addAll(arrivals.getOrDefault(now, List.of()));
      arrivals.remove(now);
      waiting.sort(Comparator.comparingInt(unit -> -unit.get(0).spec().priority()));
      scan(now);
    }
  }

  private void scan(long now) {
    int next = 0;
    while (next < waiting.size()) {
      List<Placement> placed = placeAll(waiting.get(next));
      for (Placement placement : placed) {
        Pod pod = placement.pod();
        bindings.put(pod.name(), now + " " + cluster.nodes().get(placement.node()).name());
        departures
            .computeIfAbsent(now + pod.times().durationMs(), time -> new ArrayList<>())
            .add(placement);
      }
      if (!placed.isEmpty()) {
        waiting.remove(next);
        next = 0;
      } else if (fifo && !blockNobody.contains(waiting.get(next))) {
        return;
      } else {
        next++;
      }
    }
  }

  private List<Placement> placeAll(List<Pod> unit) {
    List<Placement> placed = new ArrayList<>();
    for (Pod pod : unit) {
      Placement placement = cluster.place(pod);
      if (placement == null) {
        placed.forEach(cluster::release);
        return List.of();
      }
      placed.add(placement);
    }
    return placed;
  }
}
