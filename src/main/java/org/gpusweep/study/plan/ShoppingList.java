package org.gpusweep.study.plan;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The answer for one policy and setting. Its costs are prices for an hour, or without prices nodes.
 *
 * @param mix how many of each type to buy; empty if no mix was found
 * @param lowerBound no policy could do with less; NaN if none could do at all
 * @param floor this policy cannot do with less
 * @param figure the goal's, in the worst of the seeds that meet it; NaN without a goal
 * @param beyond the pods that stay unplaced with the mix, and would with any other
 * @param reason why there is no mix; otherwise empty
 */
public record ShoppingList(
    Shop shop,
    List<Integer> mix,
    double lowerBound,
    double floor,
    int seedsPlaced,
    double figure,
    List<Beyond> beyond,
    String reason,
    List<String> warnings) {

  /** Pods that buying cannot place, for one cause. */
  public record Beyond(String example, int pods, double gpus, String reason) {}

  public boolean exists() {
    return reason.isEmpty();
  }

  public double cost() {
    return exists() ? shop.cost(mix) : Double.NaN;
  }

  /** Whether it is proved that no cheaper mix is enough under this policy. */
  public boolean isCheapest() {
    return floor >= cost();
  }

  /** How far the cost is above the lower bound, in percent of the cost. */
  public double gapPct() {
    return cost() == 0 ? 0 : 100 * (cost() - lowerBound) / cost();
  }

  public long nodes() {
    return mix.stream().mapToLong(count -> count).sum();
  }

  public long gpus() {
    return IntStream.range(0, mix.size())
        .mapToLong(type -> (long) mix.get(type) * shop.types().get(type).type().gpuCount())
        .sum();
  }
}
