package org.gpusweep.study.job;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Suggestions;

/**
 * One top-level setting or block of a job, with all that it can be.
 *
 * @param choices each holds values by dotted key, and leaves out those that are off
 * @param listed the keys that were given as lists, which get a column even with one value
 */
record Axis(String name, List<Map<String, Object>> choices, Set<String> listed)
    implements Serializable {

  static Axis read(String name, Given given, Inputs inputs) {
    Set<String> listed = new LinkedHashSet<>();
    return new Axis(name, choices(name, given, inputs, listed), listed);
  }

  /** Refuses a name that is neither a setting nor a block. */
  static void checkName(String prefix, String name, Given given) {
    List<String> known = Keys.under(prefix);
    if (Keys.familyOf(prefix) != null) {
      if (!name.matches(Keys.PART)) {
        throw given.error(Text.quote(name) + " is not the name of a Kubernetes object");
      }
      return;
    }
    if (known.contains(name)) {
      return;
    }
    for (Key<?> key : Keys.all()) {
      if (key.name().endsWith("." + name) && prefix.isEmpty()) {
        throw given.error("unknown key " + Text.quote(name) + "; did you mean " + key.name() + "?");
      }
    }
    throw given.error(Suggestions.unknown("key", name, known));
  }

  private static List<Map<String, Object>> choices(
      String name, Given given, Inputs inputs, Set<String> listed) {
    Key<?> key = Keys.find(name);
    // A name in a family may have dots of its own.
    if (key != null && !(given.isMap() && Keys.familyOf(name) != null)) {
      return values(key, given, inputs, listed);
    }
    List<Map<String, Object>> choices = new ArrayList<>();
    for (Given item : given.axis()) {
      choices.addAll(item.isNone() ? List.of(Map.of()) : block(name + ".", item, inputs, listed));
      given.check(() -> Scalars.checkChoices(choices.size()));
    }
    return choices;
  }

  private static List<Map<String, Object>> block(
      String prefix, Given given, Inputs inputs, Set<String> listed) {
    if (!given.isMap()) {
      Key<?> family = Keys.familyOf(prefix);
      throw given.error(
          "expected none, or a map "
              + (family == null
                  ? "of " + String.join(", ", Keys.under(prefix))
                  : "that gives " + family.name()));
    }
    List<Map<String, Object>> choices = List.of(Map.of());
    for (Map.Entry<String, Given> field : given.fields().entrySet()) {
      checkName(prefix, field.getKey(), field.getValue());
      List<Map<String, Object>> outer = choices;
      List<Map<String, Object>> inner =
          choices(prefix + field.getKey(), field.getValue(), inputs, listed);
      choices = given.within(() -> product(outer, inner));
    }
    return choices;
  }

  /** Each of the outer maps joined with each of the inner ones. */
  static <V> List<Map<String, V>> product(List<Map<String, V>> outer, List<Map<String, V>> inner) {
    Scalars.checkChoices((long) outer.size() * inner.size());
    List<Map<String, V>> product = new ArrayList<>();
    for (Map<String, V> first : outer) {
      for (Map<String, V> second : inner) {
        Map<String, V> both = new LinkedHashMap<>(first);
        both.putAll(second);
        product.add(both);
      }
    }
    return product;
  }

  private static List<Map<String, Object>> values(
      Key<?> key, Given given, Inputs inputs, Set<String> listed) {
    boolean isAxis =
        key.type().isList() ? given.items().stream().anyMatch(Given::isList) : given.isList();
    if (isAxis) {
      listed.add(key.name());
    }
    List<Map<String, Object>> choices = new ArrayList<>();
    for (Given item : isAxis ? given.axis() : List.of(given)) {
      if (item.isNone() && key.isOptional()) {
        choices.add(Map.of());
        continue;
      }
      for (Object value : new GivenEntry(item, inputs.of(key)).read(key.type())) {
        choices.add(Map.of(key.name(), value));
      }
      given.check(() -> Scalars.checkChoices(choices.size()));
    }
    return choices;
  }

  static List<NamedPolicy> policies(List<Axis> axes) {
    return axes.stream()
        .filter(axis -> axis.name().equals(CoreKeys.POLICY.name()))
        .flatMap(axis -> axis.choices().stream())
        .map(choice -> new Values(choice).get(CoreKeys.POLICY))
        .toList();
  }

  /** Whether the choices give this key more than one value, counting none as one. */
  boolean varies(Key<?> key) {
    Object first = choices.get(0).get(key.name());
    return choices.stream().anyMatch(choice -> !Objects.equals(first, choice.get(key.name())));
  }

  /** How many values each key has, if the choices are all their combinations; else the block's. */
  Map<String, Integer> sizes() {
    Map<String, Integer> sizes = new LinkedHashMap<>();
    long product = 1;
    for (Key<?> key : keys()) {
      long count =
          choices.stream()
              .map(each -> Optional.ofNullable(each.get(key.name())))
              .distinct()
              .count();
      sizes.put(key.name(), (int) count);
      product = Math.min(product * count, Integer.MAX_VALUE);
    }
    return product == choices.size() ? sizes : Map.of(name, choices.size());
  }

  /** The keys that any choice sets, in the order of their declarations. */
  List<Key<?>> keys() {
    Set<String> names = new LinkedHashSet<>(listed);
    choices.forEach(choice -> names.addAll(choice.keySet()));
    Stream<Key<?>> members =
        names.stream().filter(each -> Keys.familyOf(each) != null).sorted().map(Keys::named);
    return Stream.concat(Keys.all().stream().filter(key -> names.contains(key.name())), members)
        .toList();
  }
}
