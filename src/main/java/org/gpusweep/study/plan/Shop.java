package org.gpusweep.study.plan;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeCatalog;
import org.gpusweep.model.Prices;

/**
 * The node types on sale. A mix is a count for each.
 *
 * @param prices of one node for an hour; empty if none is known, and then a node counts as one
 * @param most of each type
 */
public record Shop(List<Node> types, List<Double> prices, List<Integer> most) {
  private static final double MILLION = 1e6;

  /** Types are told apart by name, and have a price each or none at all. */
  public static Shop of(List<Node> types, Prices list, int maxNodes) {
    NodeCatalog.check(types, list);
    return new Shop(
        types,
        types.stream().flatMap(type -> list.of(type).stream().boxed()).toList(),
        types.stream().map(type -> Math.min(maxNodes, type.traits().offer().max())).toList());
  }

  public boolean isPriced() {
    return !prices.isEmpty();
  }

  int size() {
    return types.size();
  }

  /** In whole millionths, so that equal sums are equal. */
  double weight(int type) {
    return isPriced() ? Math.rint(prices.get(type) * MILLION) : MILLION;
  }

  double weight(List<Integer> mix) {
    return IntStream.range(0, mix.size()).mapToDouble(type -> mix.get(type) * weight(type)).sum();
  }

  /** A weight as a price for an hour, or else as a number of nodes. */
  static double cost(double weight) {
    return weight / MILLION;
  }

  public double cost(List<Integer> mix) {
    return cost(weight(mix));
  }

  /** The cheapest first, then the one with fewer nodes, and then by the catalog's order. */
  Comparator<List<Integer>> order() {
    return Comparator.comparingDouble((List<Integer> mix) -> weight(mix))
        .thenComparingInt(mix -> mix.stream().mapToInt(count -> count).sum())
        .thenComparing(mix -> mix.stream().mapToInt(count -> -count).toArray(), Arrays::compare);
  }

  List<Integer> mix(IntUnaryOperator count) {
    return IntStream.range(0, size()).map(count).boxed().toList();
  }
}
