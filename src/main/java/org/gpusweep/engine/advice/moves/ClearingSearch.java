package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.gpusweep.engine.advice.Obstacles;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodTerm;

/** Finds a {@link Clearing}: it empties the node, and takes back as many of its pods as it can. */
final class ClearingSearch {
  /** A node with many unlike pods has too many subsets to try. */
  private static final int MAX_BRANCHES = 3000;

  private static final List<Resource> ADDITIVE = List.of(Resource.CPU, Resource.MEMORY);

  private final Board board;
  private final int node;
  private final List<Pod> arriving;

  /** Whether resources alone decide, so that no filter need be asked. */
  private final boolean plain;

  private final List<Mover> staying = new ArrayList<>();
  private final List<Mover> leaving = new ArrayList<>();
  private final List<Mover> open = new ArrayList<>();
  private final List<Object> classes = new ArrayList<>();
  private List<Mover> best = List.of();
  private long bestCost = Mover.NEVER;
  private int branches;

  private ClearingSearch(Board board, int node, List<Pod> arriving) {
    this.board = board;
    this.node = node;
    this.arriving = arriving;
    plain =
        arriving.stream().allMatch(ClearingSearch::isPlain)
            && board.on(node).stream()
                .allMatch(each -> each.pod.spec().rules().antiAffinity().isEmpty());
  }

  /** For pods that each may use the node. */
  static Clearing of(Board board, int node, List<Pod> arriving, Predicate<Mover> mayLeave) {
    return new ClearingSearch(board, node, arriving).search(mayLeave);
  }

  /** Whether other pods keep it off a node by their requests alone. */
  static boolean isPlain(Pod pod) {
    PodRules rules = pod.spec().rules();
    return rules.hostPorts().isEmpty()
        && rules.volumes().isEmpty()
        && rules.antiAffinity().stream().noneMatch(PodTerm::required);
  }

  private Clearing search(Predicate<Mover> mayLeave) {
    board.effort.spend(20 + 10L * board.on(node).size());
    NodeState state = board.bare.state(node);
    List<Mover> free = new ArrayList<>();
    for (Mover mover : board.on(node)) {
      if (mayLeave.test(mover)) {
        free.add(mover);
      } else {
        staying.add(mover);
        state = with(state, mover);
      }
    }
    if (!fits(state)) {
      return Clearing.IMPOSSIBLE;
    }
    long cost = 0;
    for (Mover mover : free) {
      staying.add(mover);
      boolean mayStay = fits(with(state, mover));
      staying.remove(staying.size() - 1);
      if (mayStay) {
        open.add(mover);
      } else if (mayEvict(mover)) {
        leaving.add(mover);
        cost += mover.cost;
      } else {
        return Clearing.IMPOSSIBLE;
      }
    }
    arrange();
    branch(0, state, cost, false);
    long floor = branches > MAX_BRANCHES ? cost + stillToPay(0, state) : bestCost;
    return new Clearing(best, bestCost, floor);
  }

  /** Small pods first, as it is large ones that should go. Of those alike, the dearest stay. */
  private void arrange() {
    Map<Object, List<Mover>> alike = new LinkedHashMap<>();
    open.sort(
        Comparator.comparingInt((Mover each) -> each.pod.shape().demandMilli())
            .thenComparingLong(each -> each.pod.shape().cpuMilli())
            .thenComparingLong(each -> -each.cost)
            .thenComparingInt(each -> each.id));
    for (Mover mover : open) {
      Object key =
          Arrays.asList(
              mover.at.pod().shape(), mover.sharedDevices(), mover.limits, plain ? null : mover.id);
      alike.computeIfAbsent(key, first -> new ArrayList<>()).add(mover);
    }
    open.clear();
    for (List<Mover> movers : alike.values()) {
      open.addAll(movers);
      movers.forEach(each -> classes.add(movers.get(0)));
    }
  }

  private void branch(int index, NodeState state, long cost, boolean lastLeft) {
    if (cost + stillToPay(index, state) >= bestCost || branches > MAX_BRANCHES) {
      return;
    }
    if (index == open.size()) {
      best = List.copyOf(leaving);
      bestCost = cost;
      return;
    }
    branches += board.effort.isSpent() ? 20 : 1;
    Mover mover = open.get(index);
    if (!lastLeft || !classes.get(index).equals(classes.get(index - 1))) {
      NodeState next = with(state, mover);
      staying.add(mover);
      if (fits(next)) {
        branch(index + 1, next, cost, false);
      }
      staying.remove(staying.size() - 1);
    }
    if (mayEvict(mover)) {
      leaving.add(mover);
      branch(index + 1, state, cost + mover.cost, true);
      leaving.remove(leaving.size() - 1);
    }
  }

  /** At least what the pods from this one on will cost, by the resource that is shortest. */
  private long stillToPay(int index, NodeState state) {
    long moves = 0;
    for (Resource resource : ADDITIVE) {
      moves =
          Math.max(moves, toEvict(index, resource.asked(), resource.offered().applyAsLong(state)));
    }
    if (!state.type().layout().isShared()) {
      moves =
          Math.max(
              moves, toEvict(index, shape -> state.sized(shape).demandMilli(), state.idleMilli()));
    }
    long cheapest = Mover.NEVER;
    for (int i = index; i < open.size(); i++) {
      cheapest = Math.min(cheapest, open.get(i).cost);
    }
    board.effort.spend(5L + open.size() - index);
    return moves * cheapest;
  }

  private long toEvict(int index, ToLongFunction<PodShape> size, long free) {
    long asked = 0;
    for (Pod pod : arriving) {
      asked += size.applyAsLong(pod.shape());
    }
    long lacking = asked - free;
    long largest = 0;
    for (int i = index; i < open.size(); i++) {
      long own = size.applyAsLong(open.get(i).at.pod().shape());
      lacking += own;
      largest = Math.max(largest, own);
    }
    // A pod that asks for none of a resource fits a node that is short of it.
    return asked == 0 || lacking <= 0 || largest == 0 ? 0 : (lacking - 1) / largest + 1;
  }

  private boolean mayEvict(Mover mover) {
    for (Mover.Limit limit : mover.limits) {
      if (leaving.stream().filter(other -> other.limits.contains(limit)).count() >= limit.room) {
        return false;
      }
    }
    return true;
  }

  private static NodeState with(NodeState state, Mover mover) {
    return state.with(mover.at.pod().shape(), mover.at.devices());
  }

  /** Whether the arriving pods fit beside those that stay, which leave the node in this state. */
  private boolean fits(NodeState left) {
    board.effort.spend(5L * arriving.size());
    NodeState state = left;
    for (int i = 0; i < arriving.size(); i++) {
      PodShape shape = arriving.get(i).shape();
      if (!state.fits(shape)) {
        return false;
      }
      state = i + 1 < arriving.size() ? state.with(shape, state.tightestDevices(shape)) : state;
    }
    return plain || passesFilters();
  }

  private boolean passesFilters() {
    board.effort.spend(25L * staying.size() + 80L * arriving.size());
    try (Trial trial = new Trial(board.bare)) {
      staying.forEach(mover -> trial.bind(mover.at.pod(), node, mover.at.devices()));
      for (Pod pod : arriving) {
        if (new Obstacles(board.bare, pod).block(node)) {
          return false;
        }
        trial.bind(pod, node);
      }
      return true;
    }
  }
}
