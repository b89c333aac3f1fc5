package org.gpusweep.engine.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Toleration;
import org.jspecify.annotations.Nullable;

/**
 * Finds what is usable of a node by filling it with copies of the cluster's own GPU pods, those
 * that need least CPU and memory for each GPU first. It changes nothing.
 */
public final class Filling {

  private final LiveCluster cluster;

  /** One pod of each shape, by the nodes that its rules allow. */
  private final Map<Reach, List<Pod>> kinds = new LinkedHashMap<>();

  /** Many nodes of a cluster are alike, down to what is free on them. */
  private final Map<Vacancy, GpuAccount> answers = new HashMap<>();

  /** What may go to each node, if that does not depend on the pods there. */
  private final Map<Integer, Menu> menus = new HashMap<>();

  private final Map<List<Object>, Menu> distinctMenus = new HashMap<>();
  private boolean podsMatter;

  private record Reach(NodeRules nodes, List<Toleration> tolerations) {
    boolean allows(Node node) {
      return nodes.allows(node) && node.traits().repelling(tolerations) == null;
    }
  }

  /** A shape, and how many copies of it the pods beside it allow on a node. */
  private record Filler(PodShape shape, int most) {}

  /** What may go to a type of node. It is equal only to itself, which is quick to hash. */
  private static final class Menu {
    final List<Filler> fillers;

    /** Their order, unless the size of a pod's share may depend on what is free. */
    private final @Nullable List<Filler> fixedTurns;

    Menu(NodeType type, Set<Filler> candidates) {
      fillers = List.copyOf(candidates);
      NodeState empty = NodeState.empty(type);
      fixedTurns = type.layout().isShared() || empty.claimed() != null ? null : sorted(empty);
    }

    List<Filler> inTurn(NodeState state) {
      return fixedTurns != null ? fixedTurns : sorted(state);
    }

    private List<Filler> sorted(NodeState state) {
      return fillers.stream()
          .filter(each -> state.fits(each.shape()))
          .sorted(
              Comparator.comparingDouble((Filler each) -> demandPerGpu(each.shape(), state))
                  .thenComparingDouble(each -> state.sized(each.shape()).physicalGpus()))
          .toList();
    }
  }

  private record Vacancy(NodeState state, Menu menu) {}

  /** For copies of these pods, on the cluster as it now is. */
  public Filling(LiveCluster cluster, List<Pod> pods) {
    this(cluster, pods, true);
  }

  /** For copies of those that ask for a GPU, or of those that do not. */
  @SuppressWarnings("ReferenceEquality")
  public Filling(LiveCluster cluster, List<Pod> pods, boolean withGpus) {
    this.cluster = cluster;
    Map<List<Object>, List<PodShape>> least = new HashMap<>();
    Set<List<Object>> seen = new HashSet<>();
    // A trace shares these objects among its pods, which spares most of them the hashing.
    IdentityHashMap<PodShape, PodRules> lastRules = new IdentityHashMap<>();
    for (Pod pod : pods) {
      PodRules rules = pod.spec().rules();
      if ((pod.shape().gpuCount() > 0) == withGpus
          && lastRules.put(pod.shape(), rules) != rules
          && rules.control().refusal().isEmpty()) {
        NodeRules nodes = rules.unpinned().nodes();
        Reach reach = new Reach(nodes, rules.tolerations());
        if (seen.add(List.of(pod.shape(), reach, rules.hostPorts(), rules.antiAffinity()))) {
          if (!rules.hostPorts().isEmpty() || !rules.antiAffinity().isEmpty()) {
            podsMatter = true;
          } else if (!isLeast(
              pod.shape(),
              least.computeIfAbsent(askOf(pod.shape(), reach), first -> new ArrayList<>()))) {
            continue;
          }
          // A copy would have claims of its own, and its spread and affinity depend on other nodes.
          PodRules own =
              PodRules.builder()
                  .nodes(nodes)
                  .tolerations(rules.tolerations())
                  .hostPorts(rules.hostPorts())
                  .antiAffinity(rules.antiAffinity())
                  .build();
          Pod copy =
              new Pod(
                  pod.name(),
                  pod.shape().unshared(),
                  pod.spec().withRules(own),
                  PodTimes.NONE,
                  Pin.NONE);
          kinds.computeIfAbsent(reach, first -> new ArrayList<>()).add(copy);
        }
      }
    }
  }

  /** All that a shape asks for but CPU and memory. */
  private static List<Object> askOf(PodShape shape, Reach reach) {
    return List.of(
        reach,
        shape.need(),
        shape.gpuCount(),
        shape.gpuMilli(),
        shape.gpuSpec(),
        shape.gpuResource(),
        shape.counters(),
        Optional.ofNullable(shape.claims()));
  }

  /**
   * A shape that needs no less than an earlier one of its ask would find nothing left by that one.
   */
  private static boolean isLeast(PodShape shape, List<PodShape> earlier) {
    return earlier.stream()
            .noneMatch(
                other ->
                    other.cpuMilli() <= shape.cpuMilli()
                        && other.memoryBytes() <= shape.memoryBytes())
        && earlier.add(shape);
  }

  /** Whether one more copy would fit the node. */
  public boolean hasRoom(int rank) {
    return closure(rank) == null
        && menuOf(rank).fillers.stream()
            .anyMatch(each -> each.most() > 0 && cluster.state(rank).fits(each.shape()));
  }

  /** Whether there is any GPU pod to copy. */
  public boolean hasPods() {
    return !kinds.isEmpty();
  }

  public GpuAccount of(int rank) {
    return of(rank, cluster.state(rank), false);
  }

  /** For the node as it once was. Ports and anti-affinity go by the pods that it has now. */
  public GpuAccount of(int rank, NodeState state, boolean failed) {
    IdleCause closed = failed || state.idleMilli() == 0 ? IdleCause.DOWN : closure(rank);
    return closed != null
        ? account(state, state, closed)
        : answers.computeIfAbsent(new Vacancy(state, menuOf(rank)), Filling::account);
  }

  /** That part of the account alone. It remembers nothing, as a long run's states are too many. */
  public long usableMilli(int rank, NodeState state) {
    return state.idleMilli() == 0 || closure(rank) != null
        ? 0
        : state.idleMilli() - fill(state, menuOf(rank)).idleMilli();
  }

  /** Why no pod may come to the node, or null. */
  private @Nullable IdleCause closure(int rank) {
    NodeTraits traits = cluster.nodes().get(rank).traits();
    for (Taint taint : traits.taints()) {
      if (taint.key().equals(Taint.NOT_READY) || taint.key().equals(Taint.UNREACHABLE)) {
        return IdleCause.DOWN;
      }
    }
    return traits.cordoned() || traits.taints().contains(Taint.UNSCHEDULABLE)
        ? IdleCause.CORDONED
        : null;
  }

  private Menu menuOf(int rank) {
    return podsMatter ? listMenu(rank) : menus.computeIfAbsent(rank, this::listMenu);
  }

  private Menu listMenu(int rank) {
    Node node = cluster.nodes().get(rank);
    Set<Filler> candidates = new LinkedHashSet<>();
    kinds.forEach(
        (reach, pods) -> {
          if (reach.allows(node)) {
            pods.stream()
                .filter(pod -> pod.shape().accepts(node.type()))
                .forEach(pod -> candidates.add(new Filler(pod.shape(), most(pod, rank))));
          }
        });
    return distinctMenus.computeIfAbsent(
        List.of(node.type(), candidates), first -> new Menu(node.type(), candidates));
  }

  private int most(Pod pod, int rank) {
    PodRules rules = pod.spec().rules();
    if (rules.hostPorts().isEmpty() && rules.antiAffinity().isEmpty()) {
      return Integer.MAX_VALUE;
    }
    boolean alone =
        !rules.hostPorts().isEmpty()
            || rules.antiAffinity().stream()
                .anyMatch(term -> term.required() && term.selector().matches(pod.labels()));
    return !cluster.scheduler().fits(pod, rank) ? 0 : alone ? 1 : Integer.MAX_VALUE;
  }

  private static NodeState fill(NodeState before, Menu menu) {
    NodeState state = before;
    for (Filler each : menu.inTurn(before)) {
      for (int copies = 0; copies < each.most() && state.fits(each.shape()); copies++) {
        state = state.with(each.shape(), state.tightestDevices(each.shape()));
      }
    }
    return state;
  }

  /** The larger of its shares of the node's CPU and memory, for each GPU that it takes. */
  private static double demandPerGpu(PodShape pod, NodeState node) {
    double cpu = pod.cpuMilli() / Math.max(1.0, (double) node.type().cpuMilli());
    double memory = pod.memoryBytes() / Math.max(1.0, (double) node.type().memoryBytes());
    return Math.max(cpu, memory) / node.sized(pod).physicalGpus();
  }

  /** Judged by the pods whose GPUs are still there, if there are any. */
  private static IdleCause cause(List<PodShape> allowed, NodeState full) {
    List<PodShape> withGpus = allowed.stream().filter(full::hasGpusFor).toList();
    List<PodShape> pods = withGpus.isEmpty() ? allowed : withGpus;
    Predicate<PodShape> lacksCpu = pod -> pod.cpuMilli() > full.freeCpuMilli();
    if (pods.stream().allMatch(lacksCpu)) {
      return pods.isEmpty() ? IdleCause.EXCLUDED : IdleCause.CPU;
    }
    if (pods.stream().allMatch(lacksCpu.or(pod -> pod.memoryBytes() > full.freeMemoryBytes()))) {
      return IdleCause.MEMORY;
    }
    return withGpus.isEmpty() ? IdleCause.LAYOUT : IdleCause.OTHER;
  }

  private static GpuAccount account(Vacancy question) {
    NodeState full = fill(question.state(), question.menu());
    return account(
        question.state(),
        full,
        cause(question.menu().fillers.stream().map(Filler::shape).toList(), full));
  }

  private static GpuAccount account(NodeState before, NodeState full, IdleCause cause) {
    long downMilli = Math.min(full.idleMilli(), full.type().layout().downMilli());
    Map<IdleCause, Long> unusable = new EnumMap<>(IdleCause.class);
    unusable.put(IdleCause.DOWN, downMilli);
    unusable.merge(cause, full.idleMilli() - downMilli, Long::sum);
    unusable.values().removeIf(milli -> milli == 0);
    return new GpuAccount(
        before.type().capacityMilli() - before.idleMilli(),
        before.idleMilli() - full.idleMilli(),
        unusable);
  }
}
