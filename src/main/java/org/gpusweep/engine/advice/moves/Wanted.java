package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.Obstacles;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.plugin.Filter;
import org.jspecify.annotations.Nullable;

/**
 * The pods that are to start, in classes of those that ask the same. A part of them, so many of
 * each class, is one number, whose digits are those counts.
 */
final class Wanted {
  /** Each search's table has one cell for each part and node. */
  private static final int MAX_PARTS = 20_000;

  final int quorum;

  /** The nodes that any of them could use. */
  final BitSet nodes = new BitSet();

  private final Board board;
  private final List<List<Pod>> classes = new ArrayList<>();
  private final List<BitSet> nodesByClass = new ArrayList<>();
  private final int[] strides;
  private final int[][] counts;

  /** One way to put some of the pods on a node. */
  record Opening(int node, int part, Clearing clearing) {}

  /** For pods that must keep to these nodes. */
  Wanted(List<Pod> pods, int quorum, BitSet domain, Board board) {
    this.quorum = quorum;
    this.board = board;
    Map<Object, List<Pod>> alike = new LinkedHashMap<>();
    Map<Object, BitSet> known = new HashMap<>();
    boolean labelsMatter =
        board.bare.scheduler().profile().filters().stream()
            .anyMatch(filter -> filter.scope() == Filter.Scope.CLUSTER);
    IdentityHashMap<Pod, BitSet> usable = new IdentityHashMap<>();
    for (Pod pod :
        pods.stream().sorted(Comparator.comparingInt(pod -> -pod.shape().demandMilli())).toList()) {
      PodRules rules = pod.spec().rules();
      String own = rules.volumes().isEmpty() ? "" : pod.name();
      BitSet open =
          known.computeIfAbsent(
              List.of(pod.shape(), rules, pod.pin(), own, labelsMatter ? pod.labels() : ""),
              first -> {
                Obstacles obstacles = new Obstacles(board.bare, pod);
                return Board.select(domain.stream(), node -> !obstacles.block(node));
              });
      usable.put(pod, open);
      alike
          .computeIfAbsent(
              List.of(
                  pod.shape(),
                  open,
                  rules.hostPorts(),
                  rules.antiAffinity(),
                  rules.affinity(),
                  rules.spread()),
              first -> new ArrayList<>())
          .add(pod);
    }
    classes.addAll(alike.values());
    strides = new int[classes.size()];
    long parts = 1;
    for (int i = 0; i < strides.length; i++) {
      nodesByClass.add(Objects.requireNonNull(usable.get(classes.get(i).get(0))));
      nodes.or(nodesByClass.get(i));
      strides[i] = (int) parts;
      parts *= classes.get(i).size() + 1;
      if (parts > MAX_PARTS) {
        throw new InputException(
            "the job has too many kinds of pod to search: the numbers of each, plus one, may multiply to "
                + MAX_PARTS);
      }
    }
    counts = new int[(int) parts][];
    Arrays.setAll(
        counts,
        part ->
            IntStream.range(0, strides.length)
                .map(i -> part / strides[i] % (classes.get(i).size() + 1))
                .toArray());
  }

  List<Pod> pods() {
    return podsOf(counts.length - 1);
  }

  int parts() {
    return counts.length;
  }

  int sizeOf(int part) {
    return Arrays.stream(counts[part]).sum();
  }

  /** Whether there are pods enough for both parts, whose sum is then the part that they make. */
  boolean hasBoth(int part, int other) {
    for (int i = 0; i < strides.length; i++) {
      if (counts[part][i] + counts[other][i] > classes.get(i).size()) {
        return false;
      }
    }
    return true;
  }

  private List<Pod> podsOf(int part) {
    return podsOf(part, 0);
  }

  /** Those of a part, after those of another. */
  private List<Pod> podsOf(int part, int taken) {
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < strides.length; i++) {
      pods.addAll(classes.get(i).subList(counts[taken][i], counts[taken][i] + counts[part][i]));
    }
    return pods;
  }

  /** Every part for which the node can be cleared now. */
  List<Opening> openings(int node, Predicate<Mover> mayLeave) {
    List<Opening> found = new ArrayList<>();
    if (nodes.get(node)) {
      grow(node, 0, 0, mayLeave, found);
    }
    return found;
  }

  private void grow(
      int node, int part, int fromClass, Predicate<Mover> mayLeave, List<Opening> found) {
    for (int i = fromClass; i < strides.length; i++) {
      if (nodesByClass.get(i).get(node) && counts[part][i] < classes.get(i).size()) {
        int larger = part + strides[i];
        Clearing clearing = ClearingSearch.of(board, node, podsOf(larger), mayLeave);
        if (clearing.floor() < Mover.NEVER) {
          found.add(new Opening(node, larger, clearing));
          grow(node, larger, i, mayLeave, found);
        }
      }
    }
  }

  /**
   * Tries the pods where a layout puts them, under every filter. It gives a node that fails, or -1.
   */
  int misfit(List<Opening> layout) {
    List<Map.Entry<Pod, Integer>> left = new ArrayList<>();
    int taken = 0;
    for (Opening opening : layout) {
      podsOf(opening.part(), taken).forEach(pod -> left.add(Map.entry(pod, opening.node())));
      taken += opening.part();
    }
    try (Trial trial = new Trial(board.now)) {
      for (int before = -1; left.size() != before; ) {
        before = left.size();
        board.effort.spend(60L * before);
        for (Iterator<Map.Entry<Pod, Integer>> each = left.iterator(); each.hasNext(); ) {
          Map.Entry<Pod, Integer> seat = each.next();
          if (board.now.scheduler().fits(seat.getKey(), seat.getValue())) {
            trial.bind(seat.getKey(), seat.getValue());
            each.remove();
          }
        }
      }
    }
    return left.isEmpty() ? -1 : left.get(0).getValue();
  }

  /** The nodes of any way to seat the quorum now; null if there is none, or no effort is left. */
  @Nullable BitSet seatAnywhere() {
    return seat(0, 0, 0);
  }

  /** Pods that wait for others are tried in every order, and the rest in one. */
  private @Nullable BitSet seat(int taken, int fromClass, int fromNode) {
    if (sizeOf(taken) >= quorum) {
      return new BitSet();
    }
    for (int i = 0; i < strides.length; i++) {
      if (counts[taken][i] == classes.get(i).size()) {
        continue;
      }
      Pod pod = classes.get(i).get(counts[taken][i]);
      boolean waits = pod.spec().rules().waitsForOtherPods();
      BitSet open = nodesByClass.get(i);
      int first = waits || i > fromClass ? 0 : i == fromClass ? fromNode : board.size();
      for (int node = open.nextSetBit(first);
          node >= 0 && !board.effort.isSpent();
          node = open.nextSetBit(node + 1)) {
        board.effort.spend(10);
        if (board.now.scheduler().fits(pod, node)) {
          board.effort.spend(50);
          try (Trial trial = new Trial(board.now)) {
            trial.bind(pod, node);
            BitSet rest = seat(taken + strides[i], waits ? fromClass : i, waits ? fromNode : node);
            if (rest != null) {
              rest.set(node);
              return rest;
            }
          }
        }
      }
    }
    return null;
  }
}
