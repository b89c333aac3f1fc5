package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.gpusweep.engine.advice.moves.Wanted.Opening;
import org.gpusweep.model.PodShape;

/**
 * Takes the cheapest layout and looks for places for the pods that must leave. One that finds none
 * stays from then on, which gives another layout. It is quick on any cluster, and proves nothing.
 */
final class DirectedSearch {
  /** How many pods deep a chain goes in which each makes room for the one before. */
  private static final int MAX_CHAIN = 2;

  /** How many nodes are tried for each link of a chain. */
  private static final int HOSTS_TRIED = 3;

  private static final Comparator<Mover> LARGEST_FIRST =
      Comparator.comparingInt((Mover each) -> -each.pod.shape().demandMilli())
          .thenComparingLong(each -> -each.pod.shape().cpuMilli())
          .thenComparingLong(each -> each.cost)
          .thenComparingInt(each -> each.id);

  private final Board board;
  private final Wanted wanted;
  private final List<List<Opening>> openings;
  private final BitSet staying = new BitSet();
  private final Predicate<Mover> seesRoom;

  /** The nodes that could be cleared for pods of a kind, the cheapest first, as first seen. */
  private final Map<Object, List<Opening>> hosts = new HashMap<>();

  private final int chain;
  private Solution best;

  private DirectedSearch(
      Board board, Wanted wanted, List<List<Opening>> openings, int chain, Solution best) {
    this.board = board;
    this.wanted = wanted;
    this.openings = new ArrayList<>(openings);
    this.chain = chain;
    this.best = best;
    seesRoom = seesRoom(board);
  }

  /** First with pods that can move at once, and then with chains. It leaves this much effort. */
  static Solution of(
      Board board, Wanted wanted, List<List<Opening>> openings, Solution soFar, long spared) {
    DirectedSearch direct = new DirectedSearch(board, wanted, openings, 0, soFar);
    wanted.nodes.stream()
        .forEach(
            node ->
                direct.keep(
                    node, board.on(node).stream().filter(direct.seesRoom.negate()).toList()));
    Solution found = direct.search((board.effort.left() + spared) / 2);
    return new DirectedSearch(board, wanted, openings, MAX_CHAIN, found).search(spared);
  }

  private Solution search(long spared) {
    do {
      Layout layout = Layout.cheapest(wanted, openings, Clearing::cost, board.effort);
      if (layout.cost() >= best.cost()) {
        break;
      }
      attempt(layout);
    } while (board.effort.left() > spared);
    return best;
  }

  /** Whatever comes of it, this layout is not the cheapest again unless it has been carried out. */
  private void attempt(Layout layout) {
    BitSet closed = layout.nodes();
    Map<Integer, List<Mover>> awkward = new TreeMap<>();
    boolean cleared = true;
    for (Mover mover :
        layout.openings().stream()
            .flatMap(each -> each.clearing().leaving().stream())
            .sorted(LARGEST_FIRST)
            .toList()) {
      int from = mover.at.node();
      int before = board.moves();
      boolean moved = relocate(mover, closed, chain);
      if (!moved && cleared) {
        // Until a layout works, only the pods that find no place at all are given up.
        awkward.clear();
      }
      cleared &= moved;
      if (!moved || (cleared && board.moves() > before + 1)) {
        awkward.computeIfAbsent(from, first -> new ArrayList<>()).add(mover);
      }
    }
    int misfit = cleared ? wanted.misfit(layout.openings()) : -1;
    if (cleared && misfit < 0 && board.cost() < best.cost()) {
      best = new Solution(board.steps(), board.cost(), closed);
    }
    board.rewind(0);
    if (misfit >= 0) {
      openings.set(misfit, List.of());
    } else {
      awkward.forEach(this::keep);
    }
  }

  private void keep(int node, List<Mover> movers) {
    movers.forEach(mover -> staying.set(mover.id));
    if (!movers.isEmpty() && !openings.get(node).isEmpty()) {
      openings.set(node, wanted.openings(node, mover -> !staying.get(mover.id)));
    }
  }

  /** Moves the pod to a node that is not closed, and if need be others out of its way. */
  private boolean relocate(Mover mover, BitSet closed, int links) {
    int tightest = board.tightestDestination(mover, closed);
    if (tightest >= 0) {
      board.move(mover, tightest);
      return true;
    }
    for (int further = 0; further < links && mover.mayMove(); further++) {
      if (makeRoom(mover, closed, further)) {
        return true;
      }
    }
    return false;
  }

  /** The pods that make way may start chains of this many further links. */
  private boolean makeRoom(Mover mover, BitSet closed, int further) {
    Predicate<Mover> mayLeave = further == 0 ? seesRoom : other -> isSmaller(other, mover);
    Function<Integer, Opening> clear =
        node -> new Opening(node, 0, ClearingSearch.of(board, node, List.of(mover.pod), mayLeave));
    List<Opening> ranked =
        hosts.computeIfAbsent(
            List.of(mover.nodes, mover.pod.shape(), further),
            first ->
                mover.nodes.stream()
                    .takeWhile(node -> !board.effort.isSpent())
                    .boxed()
                    .map(clear)
                    .filter(host -> host.clearing().cost() < Mover.NEVER)
                    .sorted(Comparator.comparingLong(host -> host.clearing().cost()))
                    .toList());
    int before = board.moves();
    int tried = 0;
    for (int i = 0; i < ranked.size() && tried < HOSTS_TRIED && !board.effort.isSpent(); i++) {
      int host = ranked.get(i).node();
      Clearing now =
          closed.get(host) || host == mover.at.node()
              ? Clearing.IMPOSSIBLE
              : clear.apply(host).clearing();
      if (now.cost() <= ranked.get(i).clearing().cost()) {
        tried++;
        BitSet alsoClosed = (BitSet) closed.clone();
        alsoClosed.set(host);
        if (now.leaving().stream()
                .sorted(LARGEST_FIRST)
                .allMatch(other -> relocate(other, alsoClosed, further))
            && !board.destinations(mover, node -> node == host).isEmpty()) {
          board.move(mover, host);
          return true;
        }
        board.rewind(before);
      }
    }
    return false;
  }

  private static boolean isSmaller(Mover one, Mover other) {
    PodShape own = one.pod.shape();
    PodShape theirs = other.pod.shape();
    return own.demandMilli() < theirs.demandMilli()
        || own.cpuMilli() < theirs.cpuMilli()
        || own.memoryBytes() < theirs.memoryBytes()
        || !one.nodes.equals(other.nodes);
  }

  /** Whether another node has the resources for a pod before any move. */
  private static Predicate<Mover> seesRoom(Board board) {
    IdentityHashMap<BitSet, Map<PodShape, int[]>> roomy = new IdentityHashMap<>();
    BitSet seeing = new BitSet();
    for (Mover mover : board.movers) {
      int[] nodes =
          roomy
              .computeIfAbsent(mover.nodes, first -> new HashMap<>())
              .computeIfAbsent(
                  mover.pod.shape(),
                  shape ->
                      mover.nodes.stream()
                          .filter(node -> board.now.state(node).fits(shape))
                          .limit(2)
                          .toArray());
      seeing.set(mover.id, nodes.length > 1 || (nodes.length == 1 && nodes[0] != mover.at.node()));
    }
    return mover -> seeing.get(mover.id);
  }
}
