package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.gpusweep.engine.advice.moves.Wanted.Opening;
import org.jspecify.annotations.Nullable;

/**
 * The cheapest choice of openings, at most one for each node, that seats the quorum.
 *
 * @param cost {@link Mover#NEVER} if there is none
 * @param most how many of the pods any choice seats
 */
record Layout(List<Opening> openings, long cost, int most) {
  /** A choice for some of the nodes, as a list from its last opening back. */
  private record Choice(@Nullable Opening last, @Nullable Choice before, long cost) {}

  /** A knapsack over the nodes, with one cell for each part of the job. */
  static Layout cheapest(
      Wanted wanted, List<List<Opening>> byNode, ToLongFunction<Clearing> price, Effort effort) {
    @Nullable Choice[] cells = new Choice[wanted.parts()];
    cells[0] = new Choice(null, null, 0);
    for (List<Opening> openings : worthTrying(wanted, byNode, price, effort)) {
      effort.spend((long) cells.length * openings.size());
      for (int part = cells.length - 1; part >= 0; part--) {
        Choice before = cells[part];
        for (int i = 0; before != null && i < openings.size(); i++) {
          Opening opening = openings.get(i);
          long cost = before.cost() + price.applyAsLong(opening.clearing());
          if (cost < Mover.NEVER && wanted.hasBoth(part, opening.part())) {
            Choice known = cells[part + opening.part()];
            if (known == null || cost < known.cost()) {
              cells[part + opening.part()] = new Choice(opening, before, cost);
            }
          }
        }
      }
    }
    Choice best = null;
    int most = 0;
    for (int part = 0; part < cells.length; part++) {
      Choice choice = cells[part];
      if (choice != null) {
        most = Math.max(most, wanted.sizeOf(part));
        best =
            wanted.sizeOf(part) >= wanted.quorum && (best == null || choice.cost() < best.cost())
                ? choice
                : best;
      }
    }
    List<Opening> chosen = new ArrayList<>();
    for (Choice each = best; each != null && each.last() != null; each = each.before()) {
      chosen.add(each.last());
    }
    chosen.sort(Comparator.comparingLong(opening -> opening.clearing().cost()));
    return new Layout(chosen, best == null ? Mover.NEVER : best.cost(), most);
  }

  /**
   * No more nodes are used than the quorum has pods, so as many of each part's cheapest will do.
   */
  private static Collection<List<Opening>> worthTrying(
      Wanted wanted, List<List<Opening>> byNode, ToLongFunction<Clearing> price, Effort effort) {
    Comparator<Opening> dearestFirst =
        Comparator.comparingLong((Opening each) -> price.applyAsLong(each.clearing()))
            .thenComparingInt(Opening::node)
            .reversed();
    Map<Integer, PriorityQueue<Opening>> byPart = new TreeMap<>();
    for (List<Opening> openings : byNode) {
      effort.spend(1 + 4L * openings.size());
      for (Opening opening : openings) {
        PriorityQueue<Opening> kept =
            byPart.computeIfAbsent(opening.part(), first -> new PriorityQueue<>(dearestFirst));
        if (kept.size() < wanted.quorum) {
          kept.add(opening);
        } else if (dearestFirst.compare(opening, kept.element()) > 0) {
          kept.remove();
          kept.add(opening);
        }
      }
    }
    Map<Integer, List<Opening>> nodes = new TreeMap<>();
    byPart
        .values()
        .forEach(
            kept ->
                kept.forEach(
                    each ->
                        nodes.computeIfAbsent(each.node(), first -> new ArrayList<>()).add(each)));
    return nodes.values();
  }

  BitSet nodes() {
    return Board.select(openings.stream().mapToInt(Opening::node), node -> true);
  }
}
