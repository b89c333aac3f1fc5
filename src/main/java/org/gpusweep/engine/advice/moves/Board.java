package org.gpusweep.engine.advice.moves;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Protections;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.gpusweep.plugin.Filter;

/** The cluster during a search: who may move, and the moves so far, which can be taken back. */
final class Board {
  /** Retries beyond this are not tracked, since pods with a limit are slower to search. */
  private static final int MOST_MOVES_OF_A_POD = 3;

  private static final Comparator<NodeState> FULLEST =
      Comparator.comparingInt(NodeState::idleMilli).thenComparingLong(NodeState::freeCpuMilli);

  /** With the moves so far. */
  final LiveCluster now;

  /** With only the pods that cannot move. What does not fit here never will. */
  final LiveCluster bare;

  final List<Mover> movers = new ArrayList<>();
  final Effort effort;
  private final Protections protections;
  private final List<List<Mover>> byNode = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();
  private final Deque<Runnable> undo = new ArrayDeque<>();

  record Step(Mover mover, int from, int to) {}

  /** Both clusters hold the same pods at first. */
  Board(LiveCluster now, LiveCluster bare, List<Pod> pending, Effort effort) {
    this.now = now;
    this.bare = bare;
    this.effort = effort;
    protections = new Protections(now, pending);
    now.nodes().forEach(node -> byNode.add(new ArrayList<>()));
    List<Placement> free =
        now.placements().stream()
            .filter(each -> protections.of(each.pod()) == null)
            .sorted(Comparator.comparing(Placement::pod, Pod.BY_NAME))
            .toList();
    List.copyOf(bare.placements()).stream()
        .filter(each -> protections.of(each.pod()) == null)
        .forEach(bare::release);
    long latestMs =
        Stream.concat(now.placements().stream().map(Placement::pod), pending.stream())
            .mapToLong(pod -> Math.max(pod.pin().sinceMs(), pod.times().creationMs()))
            .max()
            .orElse(0);
    Map<Object, BitSet> known = new HashMap<>();
    Map<Object, Mover.Limit> limits = new HashMap<>();
    Map<String, Long> jobSizes =
        free.stream()
            .collect(
                Collectors.groupingBy(each -> Drain.jobKey(each.pod()), Collectors.counting()));
    for (Placement at : free) {
      BitSet nodes = nodesFor(Mover.remade(at.task().pod()), known);
      if (nodes.cardinality() > (nodes.get(at.node()) ? 1 : 0)) {
        Pod pod = at.pod();
        long sinceMs =
            pod.pin().sinceMs() == PodTimes.UNKNOWN
                ? pod.times().creationMs()
                : pod.pin().sinceMs();
        long ageS = sinceMs == PodTimes.UNKNOWN ? 0 : (latestMs - sinceMs) / 1000;
        List<Mover.Limit> own = new ArrayList<>();
        for (DisruptionBudget budget : protections.budgets().covering(pod)) {
          own.add(
              limits.computeIfAbsent(
                  budget, first -> new Mover.Limit(protections.budgets().room(pod))));
        }
        int retries = pod.spec().disruption().retries();
        if (retries < MOST_MOVES_OF_A_POD * jobSizes.getOrDefault(Drain.jobKey(pod), 0L)) {
          own.add(limits.computeIfAbsent(Drain.jobKey(pod), first -> new Mover.Limit(retries)));
        }
        Mover mover = new Mover(movers.size(), at, nodes, own, ageS);
        movers.add(mover);
        byNode.get(at.node()).add(mover);
      } else {
        bare.bind(at.pod(), at.node(), at.devices());
      }
    }
  }

  /** By the filters that look at the node alone, and by the room that is ever there. */
  private BitSet nodesFor(Pod pod, Map<Object, BitSet> known) {
    List<Filter.Check> checks = new ArrayList<>();
    List<Object> key = new ArrayList<>();
    for (Filter filter : bare.scheduler().profile().filters()) {
      Filter.Check check = filter.scope() == Filter.Scope.FIXED ? filter.check(pod) : null;
      if (check != null) {
        checks.add(check);
        key.add(List.of(filter, Objects.requireNonNullElse(filter.cacheKey(pod), pod)));
      }
    }
    BitSet allowed =
        known.computeIfAbsent(
            key,
            first ->
                select(
                    IntStream.range(0, byNode.size()),
                    node -> checks.stream().allMatch(check -> check.reject(node) == null)));
    return known.computeIfAbsent(
        List.of(key, pod.shape()),
        first -> select(allowed.stream(), node -> bare.state(node).fits(pod.shape())));
  }

  static BitSet select(IntStream nodes, IntPredicate test) {
    return nodes.filter(test).collect(BitSet::new, BitSet::set, BitSet::or);
  }

  int size() {
    return byNode.size();
  }

  List<Mover> on(int node) {
    return byNode.get(node);
  }

  Protections protections() {
    return protections;
  }

  /** Those of these nodes to which it could move now. */
  BitSet destinations(Mover mover, IntPredicate among) {
    if (!mover.mayMove()) {
      return new BitSet();
    }
    try (Trial trial = new Trial(now)) {
      trial.lift(mover.at);
      BitSet nodes =
          select(
              mover.nodes.stream(),
              node ->
                  node != mover.at.node()
                      && among.test(node)
                      && now.scheduler().fits(mover.pod, node));
      effort.spend(30 + mover.nodes.cardinality() + 15L * nodes.cardinality());
      return nodes;
    }
  }

  /**
   * The fullest of them, which keeps large gaps for the pods that need them; -1 if there is none.
   */
  int tightestDestination(Mover mover, BitSet closed) {
    if (!mover.mayMove()) {
      return -1;
    }
    int best = -1;
    try (Trial trial = new Trial(now)) {
      trial.lift(mover.at);
      effort.spend(30 + mover.nodes.cardinality() / 2);
      for (int node = mover.nodes.nextSetBit(0);
          node >= 0;
          node = mover.nodes.nextSetBit(node + 1)) {
        if (node != mover.at.node()
            && !closed.get(node)
            && (best < 0 || FULLEST.compare(now.state(node), now.state(best)) < 0)
            && now.state(node).fits(mover.pod.shape())) {
          effort.spend(15);
          best = now.scheduler().fits(mover.pod, node) ? node : best;
        }
      }
    }
    return best;
  }

  /** To one of its {@link #destinations}. */
  void move(Mover mover, int to) {
    effort.spend(40);
    Placement from = mover.at;
    Trial trial = new Trial(now);
    trial.lift(from);
    seat(mover, trial.bind(mover.pod, to));
    mover.limits.forEach(limit -> limit.room--);
    steps.add(new Step(mover, from.node(), to));
    undo.push(
        () -> {
          trial.close();
          seat(mover, from);
          mover.limits.forEach(limit -> limit.room++);
        });
  }

  private void seat(Mover mover, Placement place) {
    on(mover.at.node()).remove(mover);
    mover.at = place;
    on(place.node()).add(mover);
  }

  /** Takes back all but this many moves. */
  void rewind(int kept) {
    while (steps.size() > kept) {
      steps.remove(steps.size() - 1);
      undo.pop().run();
    }
  }

  int moves() {
    return steps.size();
  }

  List<Step> steps() {
    return List.copyOf(steps);
  }

  long cost() {
    return steps.stream().mapToLong(step -> step.mover().cost).sum();
  }
}
