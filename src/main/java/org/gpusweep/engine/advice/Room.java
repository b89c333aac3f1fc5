package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.model.DeviceClaims;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;

/**
 * Compares demand with room. For any set of nodes, the pods that can go nowhere else must fit in
 * that set at their peak. If the set holds the added node, that says how many copies are needed; if
 * it does not and they do not fit, no number helps.
 */
final class Room {
  /** Sets beyond the most used are left out, which can only make the bound lower. */
  private static final int MAX_SETS = 64;

  private final LiveCluster cluster;

  /** The first added node. Each of those after it stands for another type. */
  private final int added;

  private final List<Kind> kinds = new ArrayList<>();

  /** Arrivals and departures in time order. */
  private final List<Change> changes = new ArrayList<>();

  /** All that decides where a pod may go. The name matters only to an ephemeral volume. */
  private record Asked(PodShape shape, PodSpec spec, Pin pin, String name) {}

  /**
   * Pods that ask the same, with the first of them, the nodes that they might use, and their least
   * size on those.
   */
  private record Kind(int index, Pod first, BitSet nodes, PodShape least) {}

  private record Change(long timeMs, int sign, int kind) {}

  /** For a cluster that ends with one added node of each type. */
  Room(LiveCluster cluster, List<Demand> demands, int types) {
    this.cluster = cluster;
    added = cluster.nodes().size() - types;
    Map<Asked, Kind> known = new HashMap<>();
    Map<BitSet, BitSet> sets = new HashMap<>();
    for (Demand demand : demands) {
      Pod pod = demand.pod();
      String name = pod.spec().rules().volumes().isEmpty() ? "" : pod.name();
      Asked asked = new Asked(pod.shape(), pod.spec(), pod.pin(), name);
      Kind kind = known.get(asked);
      if (kind == null) {
        BitSet nodes = sets.computeIfAbsent(nodesFor(pod), same -> same);
        PodShape least =
            nodes.stream()
                .mapToObj(node -> leastOn(cluster.state(node), pod.shape()))
                .min(Comparator.comparingInt(PodShape::demandMilli))
                .orElse(pod.shape());
        kind = new Kind(kinds.size(), pod, nodes, least);
        known.put(asked, kind);
        kinds.add(kind);
      }
      if (demand.fromMs() < demand.untilMs()) {
        changes.add(new Change(demand.fromMs(), 1, kind.index()));
        if (demand.untilMs() != Demand.END) {
          changes.add(new Change(demand.untilMs(), -1, kind.index()));
        }
      }
    }
    // Whichever a replay takes first at one instant, counting departures first is on the safe side.
    changes.sort(Comparator.comparingLong(Change::timeMs).thenComparingInt(Change::sign));
  }

  /** For a cluster whose last node is an added one, and on which no pod of these has arrived. */
  static Bound bound(LiveCluster cluster, List<Demand> demands) {
    return new Room(cluster, demands, 1).bound();
  }

  /** What a claim takes depends on what is free, and on who shares it. */
  private static PodShape leastOn(NodeState node, PodShape pod) {
    DeviceClaims claims = pod.claims();
    if (claims == null || !pod.claimsGpus()) {
      return node.sized(pod);
    }
    double gpus = node.type().layout().devices().leastGpusFor(claims);
    return (gpus == 0 ? pod.toBuilder().gpus(0, 0) : pod.toBuilder().need(pod.need(), gpus))
        .build();
  }

  private BitSet nodesFor(Pod pod) {
    Obstacles obstacles = new Obstacles(cluster, pod);
    BitSet nodes = new BitSet();
    for (int node = 0; node < cluster.nodes().size(); node++) {
      nodes.set(node, !obstacles.block(node));
    }
    return nodes;
  }

  private Bound bound() {
    long least = 0;
    for (Kind kind : kinds) {
      if (kind.nodes().isEmpty()) {
        return Bound.never(
            ("pod " + kind.first().fullName() + " fits no existing node, nor a new one: ")
                + new Obstacles(cluster, kind.first()).on(added));
      }
      least = Math.max(least, kind.nodes().nextSetBit(0) == added ? 1 : 0);
    }
    List<Measure> measures = measures(kinds, cluster.nodes().stream());
    for (BitSet nodes : setsToTry()) {
      List<Kind> confined = kinds.stream().filter(kind -> isWithin(kind.nodes(), nodes)).toList();
      for (Measure measure : measures) {
        long peak = peak(confined, measure);
        long free = free(nodes, measure);
        long each = nodes.get(added) ? measure.ofNode().applyAsLong(cluster.state(added)) : 0;
        if (peak > free && each == 0) {
          return Bound.never(shortage(confined, measure, peak, free));
        }
        least = peak > free ? Math.max(least, (peak - free - 1) / each + 1) : least;
      }
    }
    return Bound.atLeast((int) Math.min(least, Bound.NEVER - 1));
  }

  private static List<Measure> measures(List<Kind> kinds, Stream<Node> nodes) {
    List<PodShape> shapes = kinds.stream().map(Kind::least).toList();
    boolean shared =
        shapes.stream().anyMatch(PodShape::isSized)
            || nodes.anyMatch(node -> node.type().layout().isShared());
    return Measure.allFor(shapes, shared);
  }

  /** On those of the nodes that exist already. */
  private long free(BitSet nodes, Measure measure) {
    return nodes.get(0, added).stream()
        .mapToLong(node -> measure.ofNode().applyAsLong(cluster.state(node)))
        .reduce(0, Room::plus);
  }

  /**
   * What added nodes must make up. They hold only if no pod is hopeless.
   *
   * @param hopeless gains the pods for which no added nodes can do that, with the cause
   */
  List<Cover> covers(Map<PodClass, String> hopeless) {
    List<Kind> left = new ArrayList<>(kinds);
    List<Cover> covers = new ArrayList<>();
    int size = cluster.nodes().size();
    for (Kind kind : kinds) {
      if (kind.nodes().isEmpty()) {
        giveUp(
            List.of(kind),
            "it fits no existing node, nor a new one. " + whyNoNewNode(kind.first()),
            left,
            hopeless);
      } else if (kind.nodes().nextSetBit(0) >= added) {
        covers.add(
            new Cover(
                1,
                IntStream.range(added, size)
                    .mapToObj(node -> kind.nodes().get(node) ? 1L : 0L)
                    .toList(),
                "a node for pod " + kind.first().fullName()));
      }
    }
    // Small sets go first, so that a shortage is laid on no more pods than have it.
    for (BitSet nodes :
        setsToTry().stream().sorted(Comparator.comparingInt(BitSet::cardinality)).toList()) {
      List<Kind> confined = left.stream().filter(kind -> isWithin(kind.nodes(), nodes)).toList();
      for (Measure measure : measures(confined, nodes.stream().mapToObj(cluster.nodes()::get))) {
        long peak = peak(confined, measure);
        long free = free(nodes, measure);
        List<Long> each =
            IntStream.range(added, size)
                .mapToObj(
                    node ->
                        nodes.get(node)
                            ? Math.min(
                                peak - free, measure.ofNode().applyAsLong(cluster.state(node)))
                            : 0)
                .toList();
        if (peak > free && Collections.max(each) > 0) {
          covers.add(new Cover(peak - free, each, measure.words().apply(peak - free)));
        } else if (peak > free) {
          List<Kind> lacking =
              confined.stream()
                  .filter(kind -> measure.ofPod().applyAsLong(kind.least()) > 0)
                  .toList();
          giveUp(
              lacking,
              "such pods need "
                  + measure.words().apply(peak)
                  + ", and the nodes that they can use have "
                  + measure.words().apply(free)
                  + " free. "
                  + whyNoNewNode(lacking.get(0).first()),
              left,
              hopeless);
          break;
        }
      }
    }
    return covers;
  }

  /** A gang's other members go with a hopeless one, as they may not start without it. */
  private static void giveUp(
      List<Kind> lost, String cause, List<Kind> left, Map<PodClass, String> hopeless) {
    Set<Kind> gone = Collections.newSetFromMap(new IdentityHashMap<>());
    gone.addAll(lost);
    Set<Gang> gangs =
        lost.stream()
            .map(kind -> kind.first().spec().gang())
            .filter(gang -> !gang.name().isEmpty())
            .collect(Collectors.toSet());
    left.stream().filter(kind -> gangs.contains(kind.first().spec().gang())).forEach(gone::add);
    left.stream()
        .filter(gone::contains)
        .forEach(kind -> hopeless.putIfAbsent(PodClass.of(kind.first()), cause));
    left.removeIf(gone::contains);
  }

  /** By the types that it fails for the same causes. */
  private String whyNoNewNode(Pod pod) {
    Obstacles obstacles = new Obstacles(cluster, pod);
    Map<String, StringJoiner> types = new LinkedHashMap<>();
    for (int node = added; node < cluster.nodes().size(); node++) {
      types
          .computeIfAbsent(obstacles.first(node), first -> new StringJoiner(", "))
          .add(cluster.nodes().get(node).name().replaceFirst("-added-\\d+$", ""));
    }
    return types.entrySet().stream()
        .map(each -> "On " + each.getValue() + ", " + each.getKey() + ".")
        .collect(Collectors.joining(" "));
  }

  private Set<BitSet> setsToTry() {
    Map<BitSet, Integer> uses = new LinkedHashMap<>();
    BitSet ofAll = new BitSet();
    Map<BitSet, BitSet> byTypes = new LinkedHashMap<>(Map.of(new BitSet(), new BitSet()));
    for (Kind kind : kinds) {
      uses.merge(kind.nodes(), 1, Integer::sum);
      ofAll.or(kind.nodes());
      byTypes
          .computeIfAbsent(kind.nodes().get(added, cluster.nodes().size()), first -> new BitSet())
          .or(kind.nodes());
    }
    Set<BitSet> sets = new LinkedHashSet<>();
    uses.entrySet().stream()
        .sorted(Map.Entry.<BitSet, Integer>comparingByValue().reversed())
        .limit(MAX_SETS)
        .forEach(use -> sets.add(use.getKey()));
    // For each choice of types, the nodes of all pods that can use no other type.
    for (BitSet types : byTypes.keySet()) {
      BitSet nodes = new BitSet();
      byTypes.entrySet().stream()
          .filter(each -> isWithin(each.getKey(), types))
          .forEach(each -> nodes.or(each.getValue()));
      sets.add(nodes);
    }
    sets.add(ofAll);
    return sets;
  }

  private long peak(List<Kind> confined, Measure measure) {
    long[] sizes = new long[kinds.size()];
    for (Kind kind : confined) {
      sizes[kind.index()] = measure.ofPod().applyAsLong(kind.least());
    }
    long now = 0;
    long peak = 0;
    for (Change change : changes) {
      now =
          change.sign() > 0
              ? plus(now, sizes[change.kind()])
              : Math.max(0, now - sizes[change.kind()]);
      peak = Math.max(peak, now);
    }
    return peak;
  }

  /** A pod that a new node could take would have found some of the measure there. */
  private String shortage(List<Kind> confined, Measure measure, long peak, long free) {
    Pod example =
        confined.stream()
            .map(Kind::first)
            .filter(pod -> measure.ofPod().applyAsLong(pod.shape()) > 0)
            .findFirst()
            .orElseThrow();
    return ("pods that cannot use a new node need " + measure.words().apply(peak))
        + (", and the nodes that they can use have " + measure.words().apply(free) + " free.")
        + (" One is " + example.fullName() + ": " + new Obstacles(cluster, example).on(added));
  }

  private static boolean isWithin(BitSet part, BitSet whole) {
    BitSet outside = (BitSet) part.clone();
    outside.andNot(whole);
    return outside.isEmpty();
  }

  /** The sum of two amounts, or the largest long. */
  private static long plus(long a, long b) {
    return a + b < 0 ? Long.MAX_VALUE : a + b;
  }
}
