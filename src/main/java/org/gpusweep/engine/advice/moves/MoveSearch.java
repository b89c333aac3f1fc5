package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.moves.Wanted.Opening;

/** Bounds each domain in which the job could start, and searches them, the most promising first. */
final class MoveSearch {
  private Solution best = Solution.NONE;
  private long floor = Mover.NEVER;
  private String hopeless = "";

  private record Domain(Wanted wanted, List<List<Opening>> openings, Layout bound) {}

  MoveSearch(Board board, Target target, List<BitSet> domains) {
    long steps = board.effort.left();
    List<Domain> all = new ArrayList<>();
    for (BitSet nodes : domains) {
      Wanted wanted = new Wanted(target.pods(), target.quorum(), nodes, board);
      List<List<Opening>> openings =
          IntStream.range(0, board.size())
              .mapToObj(node -> wanted.openings(node, mover -> true))
              .toList();
      all.add(
          new Domain(
              wanted, openings, Layout.cheapest(wanted, openings, Clearing::floor, board.effort)));
    }
    all.sort(
        Comparator.comparingLong((Domain each) -> each.bound().cost())
            .thenComparingInt(each -> -each.bound().most()));
    List<Domain> open =
        all.stream()
            .filter(
                each ->
                    each.bound().cost() < Mover.NEVER
                        && Hopeless.whyTooFull(board, each.wanted()) == null)
            .toList();
    if (open.isEmpty()) {
      Domain first = all.get(0);
      hopeless =
          first.bound().cost() == Mover.NEVER
              ? Hopeless.whyNoLayout(board, first.wanted(), first.bound())
              : Objects.requireNonNull(Hopeless.whyTooFull(board, first.wanted()));
    }
    // However much the bounds took, the searches get their share.
    board.effort.spend(Math.min(0, board.effort.left() - steps / 2));
    long forProof = board.effort.left() / 3;
    for (Domain domain : open) {
      if (domain.bound().cost() < best.cost() && board.effort.left() > forProof) {
        long spared =
            open.size() == 1 ? forProof : Math.max(forProof, board.effort.left() * 9 / 10);
        best = DirectedSearch.of(board, domain.wanted(), domain.openings(), best, spared);
      }
    }
    for (Domain domain : open) {
      ExhaustiveSearch search =
          new ExhaustiveSearch(
              board, domain.wanted(), domain.openings(), domain.bound().cost(), best);
      best = search.best();
      floor = Math.min(floor, search.floor());
    }
  }

  Solution best() {
    return best;
  }

  /** No moves cost less. */
  long floor() {
    return floor;
  }

  /** For a search without a solution. */
  String whyNone() {
    if (floor < Mover.NEVER) {
      return "the search reached its limit. At least "
          + floor / Mover.MOVE
          + " move(s) would be needed, and --effort searches further";
    }
    return hopeless.isEmpty()
        ? "every order of moves was tried, and either the pods in its way find no other place, or a budget or a rule forbids it"
        : hopeless;
  }
}
