package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.SchedulerFactory;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.failures.NodeFailures;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Outages;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.SideStream;
import org.gpusweep.study.job.Keys;
import org.gpusweep.testing.Setup;

/**
 * The oracle for the queues: it keeps one list, and scans it from the front after every change. It
 * takes pods with creation times and durations, and gangs that are bound whole. A node is down by
 * holding a pod that takes all of it, and checkpoints take no time.
 */
public final class FullScanQueue {
  private final Settings settings;
  private final LiveCluster cluster;
  private final List<Unit> waiting = new ArrayList<>();
  private final List<Running> running = new ArrayList<>();
  private final Map<Integer, Placement> down = new HashMap<>();
  private final Map<Pod, Long> keptMs = new HashMap<>();
  private final List<Outages.Outage> outages;
  private final List<String> bindings = new ArrayList<>();

  /** A gang's pods that have not finished, or one pod. */
  private record Unit(List<Pod> pods, int age, boolean blocks) {}

  private record Running(Unit unit, Placement placement, long worksFromMs, long endMs) {}

  private FullScanQueue(Settings settings, LiveCluster cluster) {
    this.settings = settings;
    this.cluster = cluster;
    Outages given = settings.contents(NodeFailures.TRACE);
    outages = given == null ? List.of() : given.all();
  }

  /** For a workload whose first pod arrives at 0. */
  public static Result assertSameBindings(Setup setup) {
    Settings settings = setup.build();
    List<String> bindings = new ArrayList<>();
    Listener recorder =
        new Listener() {
          @Override
          public void bound(Task task) {
            bindings.add(task.pod().name() + " " + task.boundMs() + " " + task.placement().node());
          }
        };
    Result result = new Simulator(Registry.builtIn()).run(settings, Set.of(), recorder);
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
    FullScanQueue queue =
        new FullScanQueue(settings, new LiveCluster(factory, scenario.originals()));
    queue.play(scenario.arrivals());
    assertThat(bindings).as("seed %d", seed).isEqualTo(queue.bindings);
    return result;
  }

  private void play(List<Pod> pods) {
    Map<String, List<Pod>> gangs = new LinkedHashMap<>();
    for (Pod pod :
        pods.stream()
            .sorted(Comparator.comparingLong(each -> each.times().creationMs()))
            .toList()) {
      String gang = pod.spec().gang().name();
      gangs.computeIfAbsent(gang.isEmpty() ? pod.name() : gang, name -> new ArrayList<>()).add(pod);
    }
    Deque<Unit> arrivals = new ArrayDeque<>();
    TreeSet<Long> times = new TreeSet<>();
    for (List<Pod> members : gangs.values()) {
      List<Placement> trial = placeAll(members);
      trial.forEach(cluster::release);
      if (!trial.isEmpty() || members.get(0).spec().rules().waitsForOtherPods()) {
        arrivals.add(new Unit(members, arrivals.size(), !trial.isEmpty()));
      }
      times.add(members.get(0).times().creationMs());
    }
    outages.forEach(outage -> times.addAll(List.of(outage.downMs(), outage.upMs())));
    while (!times.isEmpty()) {
      long now = times.pollFirst();
      for (Running pod : List.copyOf(running)) {
        if (pod.endMs == now) {
          leave(pod);
          pod.unit.pods.remove(pod.placement.pod());
        }
      }
      switchNodes(now);
      while (!arrivals.isEmpty() && arrivals.element().pods.get(0).times().creationMs() == now) {
        waiting.add(arrivals.remove());
      }
      waiting.sort(
          Comparator.comparingInt((Unit unit) -> -unit.pods.get(0).spec().priority())
              .thenComparingInt(Unit::age));
      scan(now);
      running.forEach(pod -> times.add(pod.endMs));
    }
  }

  private void switchNodes(long now) {
    for (int node = 0; node < cluster.nodes().size(); node++) {
      Node named = cluster.nodes().get(node);
      boolean off =
          outages.stream()
              .anyMatch(
                  it -> it.node().equals(named.name()) && it.downMs() <= now && now < it.upMs());
      if (off && !down.containsKey(node)) {
        for (Running pod : List.copyOf(running)) {
          if (pod.placement.node() == node && running.contains(pod)) {
            stop(pod.unit, now);
          }
        }
        NodeType type = named.type();
        Pod all =
            Pod.of("down", PodShape.of(type.cpuMilli(), type.memoryBytes(), type.gpuCount(), 1000));
        down.put(node, cluster.bind(all, node, IntStream.range(0, type.gpuCount()).toArray()));
      } else if (!off && down.containsKey(node)) {
        cluster.release(down.remove(node));
      }
    }
  }

  private void stop(Unit unit, long now) {
    Long intervalMs = (Long) settings.find(Keys.find("checkpoint_interval"));
    for (Running pod : List.copyOf(running)) {
      if (pod.unit == unit) {
        leave(pod);
        long workedMs = Math.max(0, now - pod.worksFromMs);
        keptMs.merge(
            pod.placement.pod(),
            intervalMs == null ? 0 : workedMs / intervalMs * intervalMs,
            Long::sum);
      }
    }
    waiting.add(unit);
  }

  private void leave(Running pod) {
    cluster.release(pod.placement);
    running.remove(pod);
  }

  private void scan(long now) {
    int next = 0;
    while (next < waiting.size()) {
      Unit unit = waiting.get(next);
      List<Placement> placed = placeAll(unit.pods);
      for (Placement placement : placed) {
        Pod pod = placement.pod();
        bindings.add(pod.name() + " " + now + " " + placement.node());
        long fromMs =
            now + (keptMs.containsKey(pod) ? (Long) settings.get(Keys.find("restart_time")) : 0);
        running.add(
            new Running(
                unit,
                placement,
                fromMs,
                fromMs + pod.times().durationMs() - keptMs.getOrDefault(pod, 0L)));
      }
      if (!placed.isEmpty()) {
        waiting.remove(next);
        next = 0;
      } else if (settings.get(WaitingQueue.RULE) == WaitingQueue.Rule.FIFO && unit.blocks) {
        return;
      } else {
        next++;
      }
    }
  }

  private List<Placement> placeAll(List<Pod> pods) {
    List<Placement> placed = new ArrayList<>();
    for (Pod pod : pods) {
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
