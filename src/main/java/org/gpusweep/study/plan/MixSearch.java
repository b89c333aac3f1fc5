package org.gpusweep.study.plan;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.gpusweep.engine.scenario.WhatIf;
import org.jspecify.annotations.Nullable;

/**
 * One search for the cheapest mix. More nodes can make a heuristic worse, so only a cover or a run
 * rules a mix out. The local search takes more to be better, but only to find a first answer.
 */
final class MixSearch {
  private final Shop shop;
  private final Mixes mixes;
  private final MixJudge judge;

  /**
   * What was found.
   *
   * @param mix null if none was enough
   * @param floor no mix that weighs less is enough
   */
  record Found(@Nullable List<Integer> mix, double floor) {}

  MixSearch(Shop shop, Mixes mixes, MixJudge judge) {
    this.shop = shop;
    this.mixes = mixes;
    this.judge = judge;
  }

  /** From the lower bound's mix, with at most these counts, and so many trials of cheaper mixes. */
  Found from(List<Integer> least, List<Integer> most, int trials) {
    List<Integer> best = climb(least, most);
    if (best != null) {
      best = descend(descend(best, least), shop.mix(type -> 0));
      for (var better = judge.firstEnough(swaps(best));
          better.isPresent();
          better = judge.firstEnough(swaps(best))) {
        best = descend(better.get(), shop.mix(type -> 0));
      }
    }
    double ceiling = best == null ? Double.POSITIVE_INFINITY : shop.weight(best);
    if (ceiling <= shop.weight(least)) {
      return new Found(best, ceiling);
    }
    Mixes.Cheapest cheaper = mixes.below(ceiling, trials, most);
    best = judge.firstEnough(cheaper.mixes()).orElse(best);
    double floor = Math.max(shop.weight(least), cheaper.beyond());
    return new Found(best, best == null ? floor : Math.min(floor, shop.weight(best)));
  }

  /** Adds ever more of every type. */
  private @Nullable List<Integer> climb(List<Integer> least, List<Integer> most) {
    for (int more = 0; ; more = Math.max(1, 2 * more)) {
      int extra = more;
      List<Integer> mix = shop.mix(type -> Math.min(most.get(type), least.get(type) + extra));
      if (mixes.allows(mix) && judge.isEnough(mix)) {
        return mix;
      }
      if (mix.equals(most)) {
        return null;
      }
    }
  }

  /** Takes away as many of each type as it can, the dearest first, down to these counts. */
  private List<Integer> descend(List<Integer> start, List<Integer> fewest) {
    List<Integer> best = start;
    for (int type :
        IntStream.range(0, shop.size())
            .boxed()
            .sorted(Comparator.comparingDouble(type -> -shop.weight(type)))
            .toList()) {
      int low = fewest.get(type);
      for (int count = low; low < best.get(type); count = (low + best.get(type)) / 2) {
        List<Integer> mix = plus(best, type, count - best.get(type));
        if (mixes.allows(mix) && judge.isEnough(mix)) {
          best = mix;
        } else {
          low = count + 1;
        }
      }
    }
    return best;
  }

  /** Cheaper mixes that give up some nodes of one type for as many of another as that pays for. */
  private List<List<Integer>> swaps(List<Integer> mix) {
    Set<List<Integer>> found = new TreeSet<>(shop.order());
    for (int out = 0; out < shop.size(); out++) {
      for (int in = 0; in < shop.size(); in++) {
        int enoughForOne =
            (int) Math.min(shop.weight(in) / Math.max(1, shop.weight(out)), WhatIf.MAX_ADDED) + 1;
        for (int given : List.of(enoughForOne, mix.get(out))) {
          double paidFor = Math.ceil(given * shop.weight(out) / Math.max(1, shop.weight(in))) - 1;
          int taken =
              (int) Math.min(paidFor, Math.min(8.0 * given, shop.most().get(in) - mix.get(in)));
          found.add(in == out || taken <= 0 ? mix : plus(plus(mix, out, -given), in, taken));
        }
      }
    }
    return found.stream()
        .filter(other -> shop.weight(other) < shop.weight(mix) && mixes.allows(other))
        .toList();
  }

  private List<Integer> plus(List<Integer> mix, int changed, int more) {
    return shop.mix(type -> mix.get(type) + (type == changed ? more : 0));
  }
}
