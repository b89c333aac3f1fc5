package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.SchedulerFactory;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.core.Trial;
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
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.SideStream;
import org.gpusweep.study.job.Keys;
import org.gpusweep.testing.Setup;

/**
 * The oracle for the queues: it keeps one list, and scans it from the front after every change. It
 * takes pods with creation times and durations, and gangs that are bound whole. A node is down by
 * holding a pod that takes all of it, and checkpoints take no time. The preemptive disciplines need
 * a cluster of one GPU model.
 */
public final class FullScanQueue {
  /** The settings of las that it knows. */
  static final String LAS = "las.threshold=100; las.round=25s;";

  private static final long ROUND_MS = 25_000;

  private final Settings settings;
  private final LiveCluster cluster;
  private final List<Unit> waiting = new ArrayList<>();
  private final List<Running> running = new ArrayList<>();
  private final Map<Integer, Placement> down = new HashMap<>();
  private final Map<Pod, Long> keptMs = new HashMap<>();
  private final Map<Unit, Long> suspendedMs = new IdentityHashMap<>();
  private final List<Outages.Outage> outages;
  private final Map<Pod, Long> owedMs = new HashMap<>();
  private final Map<Pod, Long> servedMs = new HashMap<>();
  private final String rule;
  private final List<String> bindings = new ArrayList<>();

  /** A gang's pods that have not finished, or one pod. */
  private record Unit(List<Pod> pods, int age, boolean blocks) {}

  private record Running(
      Unit unit, Placement placement, long boundMs, long worksFromMs, long endMs) {}

  private FullScanQueue(Settings settings, LiveCluster cluster) {
    this.settings = settings;
    this.cluster = cluster;
    rule = settings.get(Disciplines.QUEUE).name();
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
            null,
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
        times.add(members.get(0).times().creationMs());
      }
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
      if (rule.equals("srtf") || (rule.equals("las") && now % ROUND_MS == 0)) {
        share(now);
      } else if (!rule.equals("las")) {
        waiting.sort(order(now));
        scan(now);
      }
      if (rule.equals("las") && !waiting.isEmpty() && (!running.isEmpty() || now % ROUND_MS != 0)) {
        times.add(now - now % ROUND_MS + ROUND_MS);
      }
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
            stop(pod.unit, now, false);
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

  private void stop(Unit unit, long now, boolean suspends) {
    Long intervalMs = (Long) settings.find(Keys.find("checkpoint_interval"));
    for (Running pod : List.copyOf(running)) {
      if (pod.unit == unit) {
        leave(pod);
        long workedMs = Math.max(0, now - pod.worksFromMs);
        Pod stopped = pod.placement.pod();
        boolean frozen = suspends && intervalMs == null;
        keptMs.merge(
            stopped,
            frozen ? workedMs : intervalMs == null ? 0 : workedMs / intervalMs * intervalMs,
            Long::sum);
        owedMs.put(stopped, frozen ? Math.max(0, pod.worksFromMs - now) : 0);
        servedMs.merge(stopped, now - pod.boundMs, Long::sum);
      }
    }
    waiting.add(unit);
  }

  private void leave(Running pod) {
    cluster.release(pod.placement);
    running.remove(pod);
  }

  private Comparator<Unit> order(long now) {
    ToLongFunction<Unit> rank =
        switch (rule) {
          case "sjf", "srtf" -> unit -> most(unit, pod -> remainingMs(pod, now));
          case "las" ->
              unit -> most(unit, pod -> serviceMs(pod, now)) * milli(unit) < 100_000_000 ? 0 : 1;
          default -> unit -> 0;
        };
    return Comparator.comparingInt((Unit unit) -> -unit.pods.get(0).spec().priority())
        .thenComparingLong(rank)
        .thenComparingInt(Unit::age);
  }

  private void scan(long now) {
    int next = 0;
    while (next < waiting.size()) {
      Unit unit = waiting.get(next);
      if (start(unit, placeAll(unit.pods), now)) {
        next = 0;
      } else if (rule.equals("any-fit") || !unit.blocks) {
        next++;
      } else {
        if (rule.equals("backfill")) {
          backfill(unit, List.copyOf(waiting.subList(next + 1, waiting.size())), now);
        }
        return;
      }
    }
  }

  private void backfill(Unit head, List<Unit> later, long now) {
    long startMs =
        running.stream()
            .map(pod -> plannedEndMs(pod, now))
            .sorted()
            .filter(time -> !nodesAt(time, head, now).isEmpty())
            .findFirst()
            .orElse(Long.MAX_VALUE);
    Set<Integer> reserved = nodesAt(startMs, head, now);
    for (Unit unit : later) {
      boolean inTime = now + most(unit, pod -> estimateMs(pod, now)) <= startMs;
      for (Set<Integer> avoided : List.of(Set.<Integer>of(), reserved)) {
        List<Placement> blockers = avoided.stream().map(this::fill).toList();
        List<Placement> placed = placeAll(unit.pods);
        blockers.forEach(cluster::release);
        Set<Integer> then = inTime || placed.isEmpty() ? reserved : nodesAt(startMs, head, now);
        if (placed.isEmpty() || inTime || !then.isEmpty()) {
          reserved = then;
          start(unit, placed, now);
          break;
        }
        placed.forEach(cluster::release);
      }
    }
  }

  /** Where the unit would go once all have left that are planned to by then; empty if nowhere. */
  private Set<Integer> nodesAt(long timeMs, Unit unit, long now) {
    try (Trial trial = new Trial(cluster)) {
      running.stream()
          .filter(pod -> plannedEndMs(pod, now) <= timeMs)
          .forEach(pod -> trial.lift(pod.placement));
      List<Placement> placed = placeAll(unit.pods);
      placed.forEach(cluster::release);
      return placed.stream().map(Placement::node).collect(Collectors.toSet());
    }
  }

  /** Takes a node's CPU, without which no pod of these tests fits. */
  private Placement fill(int node) {
    return cluster.bind(
        Pod.of(
            "filler",
            PodShape.of(
                cluster.state(node).freeCpuMilli(), cluster.state(node).freeMemoryBytes(), 0, 0)),
        node,
        new int[0]);
  }

  private void share(long now) {
    List<Unit> all = new ArrayList<>(waiting);
    running.stream().map(Running::unit).distinct().forEach(all::add);
    all.sort(order(now));
    List<Unit> chosen = new ArrayList<>();
    List<Unit> victims = new ArrayList<>();
    List<Unit> contending = new ArrayList<>(all);
    do {
      chosen.clear();
      victims.clear();
      long left =
          cluster.capacityMilli()
              - down.values().stream().mapToLong(off -> off.pod().shape().demandMilli()).sum();
      for (Unit unit : contending) {
        if (milli(unit) <= left) {
          left -= milli(unit);
          chosen.add(unit);
        } else if (!waiting.contains(unit) && suspendedMs.getOrDefault(unit, -1L) != now) {
          victims.add(unit);
        }
      }
    } while (!victims.isEmpty()
        && contending.removeIf(
            unit ->
                chosen.contains(unit) && waiting.contains(unit) && isBeyondHelp(unit, victims)));
    victims.forEach(unit -> suspendedMs.put(unit, now));
    victims.forEach(unit -> stop(unit, now, true));
    chosen.stream()
        .filter(waiting::contains)
        .toList()
        .forEach(unit -> start(unit, placeAll(unit.pods), now));
    if (running.isEmpty()) {
      all.forEach(unit -> start(unit, placeAll(unit.pods), now));
    }
    if (victims.stream().anyMatch(unit -> !unit.pods.get(0).spec().gang().name().isEmpty())) {
      share(now); // The gang that has gathered again is news.
    }
  }

  private boolean isBeyondHelp(Unit unit, List<Unit> victims) {
    PodShape shape = unit.pods.get(0).shape();
    try (Trial trial = new Trial(cluster)) {
      running.stream()
          .filter(pod -> victims.contains(pod.unit))
          .forEach(pod -> trial.lift(pod.placement));
      if (fits(unit)) {
        return false;
      }
      boolean otherwise =
          IntStream.range(0, cluster.nodes().size())
              .mapToObj(cluster::state)
              .anyMatch(
                  node ->
                      node.hasDevicesFor(shape.gpuCount(), shape.gpuMilli()) && !node.fits(shape));
      running.stream()
          .filter(pod -> !victims.contains(pod.unit) && milli(pod.unit) > 0)
          .forEach(pod -> trial.lift(pod.placement));
      return otherwise || !fits(unit);
    }
  }

  private boolean fits(Unit unit) {
    List<Placement> placed = placeAll(unit.pods);
    placed.forEach(cluster::release);
    return !placed.isEmpty();
  }

  private boolean start(Unit unit, List<Placement> placed, long now) {
    for (Placement placement : placed) {
      Pod pod = placement.pod();
      bindings.add(pod.name() + " " + now + " " + placement.node());
      running.add(
          new Running(unit, placement, now, now + restartMs(pod), now + remainingMs(pod, now)));
    }
    return !placed.isEmpty() && waiting.remove(unit);
  }

  private long restartMs(Pod pod) {
    return keptMs.containsKey(pod)
        ? (Long) settings.get(Keys.find("restart_time")) + owedMs.get(pod)
        : 0;
  }

  private long remainingMs(Pod pod, long now) {
    return runOf(pod)
        .map(run -> run.endMs - now)
        .orElse(restartMs(pod) + pod.times().durationMs() - keptMs.getOrDefault(pod, 0L));
  }

  private long serviceMs(Pod pod, long now) {
    return servedMs.getOrDefault(pod, 0L) + runOf(pod).map(run -> now - run.boundMs).orElse(0L);
  }

  private long estimateMs(Pod pod, long now) {
    return pod.times().limitMs() == PodTimes.UNKNOWN
        ? remainingMs(pod, now)
        : pod.times().limitMs();
  }

  private long plannedEndMs(Running pod, long now) {
    long limitMs = pod.placement.pod().times().limitMs();
    return limitMs == PodTimes.UNKNOWN ? pod.endMs : Math.max(now, pod.boundMs + limitMs);
  }

  private Optional<Running> runOf(Pod pod) {
    return running.stream().filter(run -> run.placement.pod() == pod).findAny();
  }

  private static long most(Unit unit, ToLongFunction<Pod> figure) {
    return unit.pods.stream().mapToLong(figure).max().orElseThrow();
  }

  private static long milli(Unit unit) {
    return unit.pods.stream().mapToLong(pod -> pod.shape().demandMilli()).sum();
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
