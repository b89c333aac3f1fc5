package org.gpusweep.study.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.Cover;

/** The mixes that the seeds' covers do not rule out. */
final class Mixes {
  /** Listing stops after so many products of a count and a cover. */
  private static final long MAX_STEPS = 300_000_000;

  private final Shop shop;
  private final List<List<Cover>> bySeed;
  private final int needed;
  private long steps;

  /**
   * The cheapest mixes, in order.
   *
   * @param beyond every mix below this weight is among them
   */
  record Cheapest(List<List<Integer>> mixes, double beyond) {}

  /** A mix must make up the lacks of this many seeds. */
  Mixes(Shop shop, List<List<Cover>> bySeed, int needed) {
    this.shop = shop;
    this.bySeed = bySeed;
    this.needed = needed;
  }

  /** The mix whose price no policy can beat; empty if the shop has too few nodes. */
  Optional<List<Integer>> least() {
    Map<List<Cover>, List<Integer>> solved = new HashMap<>();
    return bySeed.stream()
        .filter(covers -> stillToPay(covers, shop.most()) == 0)
        .map(covers -> solved.computeIfAbsent(covers, first -> least(covers)))
        .sorted(shop.order())
        .skip(needed - 1L)
        .findFirst();
  }

  /**
   * The solver works in floating point, so a listing makes sure that it has missed no cheaper mix.
   */
  private List<Integer> least(List<Cover> covers) {
    Optional<List<Integer>> solved = CheapestCover.of(covers, shop);
    Cheapest cheaper =
        new Mixes(shop, List.of(covers), 1)
            .below(
                solved.map(shop::weight).orElse(Double.POSITIVE_INFINITY),
                1,
                shop.mix(type -> CheapestCover.mostOfUse(covers, type, shop)));
    return cheaper.mixes().stream()
        .filter(mix -> solved.isPresent() || cheaper.beyond() >= shop.weight(mix))
        .findFirst()
        .or(() -> solved)
        .orElseThrow(() -> new IllegalStateException("the solver found no lower bound"));
  }

  /** A lack that the shop's nodes cannot make up. */
  Cover unmet() {
    return bySeed.stream()
        .flatMap(List::stream)
        .filter(cover -> stillToPay(List.of(cover), shop.most()) > 0)
        .findFirst()
        .orElseThrow();
  }

  boolean allows(List<Integer> mix) {
    return IntStream.range(0, mix.size())
            .allMatch(type -> mix.get(type) >= 0 && mix.get(type) <= shop.most().get(type))
        && stillToPay(mix) == 0;
  }

  /** At most so many that weigh less than the ceiling, with at most these counts. */
  Cheapest below(double ceiling, int limit, List<Integer> most) {
    PriorityQueue<List<Integer>> kept = new PriorityQueue<>(shop.order().reversed());
    steps = 0;
    double beyond = list(new ArrayList<>(), ceiling, limit, most, kept);
    return new Cheapest(
        kept.stream().sorted(shop.order()).toList(), steps > MAX_STEPS ? 0 : beyond);
  }

  /** Completes a mix in every way, and gives the ceiling, which falls as mixes are left out. */
  private double list(
      List<Integer> start,
      double given,
      int limit,
      List<Integer> most,
      PriorityQueue<List<Integer>> kept) {
    if (start.size() == shop.size()) {
      kept.add(List.copyOf(start));
      return kept.size() > limit ? shop.weight(kept.remove()) : given;
    }
    double ceiling = given;
    int type = start.size();
    start.add(0);
    for (int count = 0; count <= most.get(type) && steps <= MAX_STEPS; count++) {
      start.set(type, count);
      double weight = shop.weight(start);
      if (weight >= ceiling) {
        break;
      }
      if (weight + stillToPay(start) < ceiling) {
        ceiling = list(start, ceiling, limit, most, kept);
      }
    }
    start.remove(type);
    return ceiling;
  }

  /** At least what the further types add to a mix of the first ones; infinite if they cannot do. */
  private double stillToPay(List<Integer> start) {
    return bySeed.stream()
        .mapToDouble(covers -> stillToPay(covers, start))
        .sorted()
        .toArray()[needed - 1];
  }

  private double stillToPay(List<Cover> covers, List<Integer> start) {
    steps += 20 + (long) covers.size() * shop.size();
    double most = 0;
    for (Cover cover : covers) {
      double lacking = cover.lacking();
      double rate = Double.POSITIVE_INFINITY;
      for (int type = 0; type < shop.size(); type++) {
        double each = cover.each().get(type);
        if (type < start.size()) {
          lacking -= each * start.get(type);
        } else if (each > 0) {
          rate = Math.min(rate, shop.weight(type) / each);
        }
      }
      most = lacking > 0 ? Math.max(most, lacking * rate * (1 - 1e-12)) : most;
    }
    return most;
  }
}
