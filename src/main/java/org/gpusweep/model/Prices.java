package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * What nodes cost.
 *
 * @param perHour of a whole node, by its instance type or its GPU model
 */
@Internal
public record Prices(Map<String, Double> perHour) implements Serializable {
  public static final Prices NONE = new Prices(Map.of());

  private static final List<String> TYPE_LABELS =
      List.of("node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type");

  /** The names under which a node's price may stand. The first that has one counts. */
  public static List<String> namesOf(Node node) {
    return Stream.concat(
            TYPE_LABELS.stream().map(node.labels()::get), Stream.of(node.type().gpuModel()))
        .filter(name -> name != null && !name.isEmpty())
        .distinct()
        .toList();
  }

  /** The price in this list, or else the one that the node's own row gives. */
  public OptionalDouble of(Node node) {
    return DoubleStream.concat(
            namesOf(node).stream().filter(perHour::containsKey).mapToDouble(perHour::get),
            DoubleStream.of(node.traits().offer().pricePerHour()))
        .filter(price -> !Double.isNaN(price))
        .findFirst();
  }
}
