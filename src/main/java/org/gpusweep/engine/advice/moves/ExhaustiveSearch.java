package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.moves.Wanted.Opening;

/**
 * A* over every sequence of moves, with the cheapest layout as its estimate. Wherever it stops, no
 * sequence costs less than its {@link #floor}.
 */
final class ExhaustiveSearch {
  private static final double SPARSENESS = 50;

  private final Board board;
  private final Wanted wanted;
  private final List<List<Opening>> atStart;
  private final Map<String, List<Opening>> known = new HashMap<>();
  private final Map<String, Long> cheapestWay = new HashMap<>();
  private final PriorityQueue<State> open =
      new PriorityQueue<>(
          Comparator.comparingLong(State::estimate)
              .thenComparingLong(state -> -state.cost())
              .thenComparingInt(State::number));

  /**
   * False where the effort would not even cover the first moves, so that only the start is tested.
   */
  private final boolean expands;

  private Solution best;
  private long floor;
  private int states;

  private record State(List<Board.Step> steps, long cost, long estimate, int number) {}

  /** Searches for something cheaper than the solution so far. */
  ExhaustiveSearch(
      Board board, Wanted wanted, List<List<Opening>> atStart, long bound, Solution soFar) {
    this.board = board;
    this.wanted = wanted;
    this.atStart = atStart;
    best = soFar;
    floor = bound;
    open.add(new State(List.of(), 0, bound, states++));
    cheapestWay.put("", 0L);
    // Each move that follows a state costs a look at every node, but most pods fit few nodes.
    expands =
        (double) board.movers.size() * board.size() * board.size()
            < SPARSENESS * board.effort.left();
    while (floor < best.cost() && !board.effort.isSpent() && (expands || !open.isEmpty())) {
      State state = open.poll();
      floor =
          state == null ? best.cost() : Math.min(best.cost(), Math.max(floor, state.estimate()));
      if (state != null && floor < best.cost()) {
        state.steps().forEach(step -> board.move(step.mover(), step.to()));
        visit(state);
        board.rewind(0);
      }
    }
  }

  Solution best() {
    return best;
  }

  long floor() {
    return floor;
  }

  private void visit(State state) {
    if (cheapestWay.getOrDefault(position(), 0L) < state.cost()) {
      return;
    }
    if (state.estimate() == state.cost()) {
      Layout layout = layout();
      BitSet nodes = wanted.misfit(layout.openings()) < 0 ? layout.nodes() : wanted.seatAnywhere();
      if (nodes != null) {
        best = new Solution(state.steps(), state.cost(), nodes);
        return;
      }
    }
    for (Mover mover : expands ? board.movers : List.<Mover>of()) {
      // A pod that leaves none of the job's nodes does not lower the estimate.
      long least = wanted.nodes.get(mover.at.node()) ? state.cost() : state.estimate();
      if (least + mover.cost < best.cost() && !board.effort.isSpent()) {
        board.destinations(mover, node -> true).stream()
            .takeWhile(node -> !board.effort.isSpent())
            .forEach(node -> offer(state, mover, node));
      }
    }
  }

  private void offer(State state, Mover mover, int to) {
    board.move(mover, to);
    long cost = state.cost() + mover.cost;
    String position = position();
    if (cost < cheapestWay.getOrDefault(position, Mover.NEVER)) {
      cheapestWay.put(position, cost);
      long estimate = cost + layout().cost();
      if (estimate < best.cost()) {
        open.add(new State(board.steps(), cost, estimate, states++));
      }
    }
    board.rewind(state.steps().size());
  }

  private Layout layout() {
    List<List<Opening>> openings = new ArrayList<>(atStart);
    board.steps().stream()
        .flatMapToInt(step -> IntStream.of(step.from(), step.to()))
        .distinct()
        .forEach(
            node ->
                openings.set(
                    node,
                    known.computeIfAbsent(
                        contents(node), first -> wanted.openings(node, mover -> true))));
    board.effort.spend(100 + 100L * board.steps().size());
    return Layout.cheapest(wanted, openings, Clearing::floor, board.effort);
  }

  /** What decides a node's openings: its pods, and what their budgets still allow. */
  private String contents(int node) {
    StringBuilder text = new StringBuilder().append(node);
    board.on(node).stream()
        .sorted(Comparator.comparingInt(mover -> mover.id))
        .forEach(
            mover ->
                text.append(' ')
                    .append(mover.id)
                    .append(mover.sharedDevices())
                    .append(mover.rooms()));
    return text.toString();
  }

  /** Equal for sequences that leave every pod and every budget the same. */
  private String position() {
    Map<Mover, Integer> origins = new TreeMap<>(Comparator.comparingInt(mover -> mover.id));
    board.steps().forEach(step -> origins.putIfAbsent(step.mover(), step.from()));
    StringBuilder text = new StringBuilder();
    origins.forEach(
        (mover, origin) -> {
          if (mover.at.node() != origin
              || !mover.limits.isEmpty()
              || !mover.sharedDevices().isEmpty()) {
            text.append(mover.id).append('@').append(mover.at.node()).append(mover.sharedDevices());
            text.append(mover.rooms()).append(' ');
          }
        });
    board.effort.spend(20 + 15L * origins.size());
    return text.toString();
  }
}
