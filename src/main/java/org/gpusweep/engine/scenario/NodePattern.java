package org.gpusweep.engine.scenario;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.Suggestions;

/**
 * Chooses nodes by name, as in {@code gpu-*}, or by labels that must all hold, as in {@code
 * zone=a,tier!=spot}. In a name or a value, {@code *} stands for any text.
 */
public record NodePattern(String text) implements Serializable {
  private static final int MAX_SUGGESTED = 8;

  public NodePattern {
    if (text.isEmpty()) {
      throw new InputException("expected a node's name, or a label as KEY=VALUE");
    }
    if (text.contains("=")) {
      conditions(text);
    }
  }

  /** Patterns joined by {@code +}, or names by commas. */
  public static Stream<NodePattern> parse(String joined) {
    return Stream.of(joined.split("\\+", -1))
        .flatMap(text -> text.contains("=") ? Stream.of(text) : Stream.of(text.split(",", -1)))
        .map(text -> new NodePattern(text.strip()));
  }

  private record Condition(String key, boolean equal, String value) {
    boolean holdsFor(Node node) {
      String actual = node.labels().get(key);
      return (actual != null && fits(value, actual)) == equal;
    }
  }

  /** The nodes that it chooses, in their order. */
  public List<Node> among(List<Node> nodes) {
    if (!text.contains("=")) {
      return nodes.stream().filter(node -> fits(text, node.name())).toList();
    }
    List<Condition> conditions = conditions(text);
    return nodes.stream()
        .filter(node -> conditions.stream().allMatch(condition -> condition.holdsFor(node)))
        .toList();
  }

  /** Words the error for a pattern that chooses none of these nodes. */
  public String whyNoneOf(List<Node> nodes) {
    if (!text.contains("=")) {
      return nearest("node", text, nodes.stream().map(Node::name).toList());
    }
    for (Condition condition : conditions(text)) {
      if (condition.equal() && nodes.stream().noneMatch(condition::holdsFor)) {
        List<String> values =
            nodes.stream()
                .map(node -> node.labels().get(condition.key()))
                .filter(Objects::nonNull)
                .toList();
        List<String> keys = nodes.stream().flatMap(n -> n.labels().keySet().stream()).toList();
        return values.isEmpty()
            ? nearest("label", condition.key(), keys)
            : nearest(condition.key(), condition.value(), values);
      }
    }
    return "no node matches '" + text + "'";
  }

  /** A cluster has too many names to list them all. */
  private static String nearest(String kind, String name, List<String> known) {
    List<String> distinct = known.stream().distinct().sorted().toList();
    String message = Suggestions.unknown(kind, name, distinct);
    return distinct.size() <= MAX_SUGGESTED || message.endsWith("'?")
        ? message
        : Suggestions.unknown(kind, name, distinct.subList(0, MAX_SUGGESTED)) + " and others";
  }

  private static List<Condition> conditions(String text) {
    return List.of(text.split(",", -1)).stream().map(NodePattern::condition).toList();
  }

  private static Condition condition(String text) {
    String[] sides = text.split("!=|==?", -1);
    if (sides.length != 2 || sides[0].isBlank()) {
      throw new InputException("expected a label as KEY=VALUE or KEY!=VALUE, not '" + text + "'");
    }
    return new Condition(sides[0].strip(), !text.contains("!="), sides[1].strip());
  }

  private static boolean fits(String pattern, String actual) {
    int star = pattern.indexOf('*');
    if (star < 0) {
      return pattern.equals(actual);
    }
    if (!actual.regionMatches(0, pattern, 0, star)) {
      return false;
    }
    // Taking each middle part as early as it occurs leaves the most room for the rest.
    int from = star;
    for (int next = pattern.indexOf('*', star + 1);
        next >= 0;
        next = pattern.indexOf('*', star + 1)) {
      from = actual.indexOf(pattern.substring(star + 1, next), from);
      if (from < 0) {
        return false;
      }
      from += next - star - 1;
      star = next;
    }
    String last = pattern.substring(star + 1);
    return actual.length() - last.length() >= from && actual.endsWith(last);
  }
}
