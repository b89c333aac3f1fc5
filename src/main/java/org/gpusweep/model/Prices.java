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

  /** Refuses a catalog of which only a part has prices, as the rest would seem to be free. */
  public void check(List<Node> types) {
    List<Node> unpriced = types.stream().filter(type -> of(type).isEmpty()).toList();
    if (!unpriced.isEmpty() && (unpriced.size() < types.size() || !perHour.isEmpty())) {
      Node first = unpriced.get(0);
      throw new InputException(
          "the catalog's node "
              + Names.quote(first.name())
              + " has no price; "
              + (namesOf(first).isEmpty()
                  ? "give it a price_per_hour, or a label node.kubernetes.io/instance-type that --prices lists"
                  : "list " + String.join(" or ", namesOf(first)) + " in --prices"));
    }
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
