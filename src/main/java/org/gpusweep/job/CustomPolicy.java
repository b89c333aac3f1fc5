package org.gpusweep.job;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.PluginFactory;
import org.gpusweep.policies.Policy;
import org.gpusweep.policies.PolicyCheck;
import org.gpusweep.policies.Registry;

/**
 * Reads {@code {name, scores: {plugin: {weight, options}}, device}}. A list for a weight, an option
 * or the device gives one policy for each value, named like {@code mix(fgd.weight=2)}.
 */
final class CustomPolicy {
  private static final List<String> FIELDS = List.of("name", "scores", "device");
  private static final String WEIGHT = "weight";
  private static final String DEVICE = "device";

  private final Given given;
  private final Inputs inputs;
  private final Registry registry;
  private final List<String> plugins = new ArrayList<>();
  private final Map<String, Part> parts = new LinkedHashMap<>();
  private List<Map<String, Object>> variants = List.of(Map.of());

  /** A weight, an option, or with no plugin the device. */
  private record Part(String plugin, String name, String byDefault, boolean swept) {}

  CustomPolicy(Given given, Inputs inputs) {
    this.given = given;
    this.inputs = inputs;
    this.registry = inputs.registry();
  }

  List<NamedPolicy> read() {
    Map<String, Given> fields = given.fields();
    fields.forEach(
        (name, value) -> {
          if (!FIELDS.contains(name)) {
            throw value.error(Suggestions.unknown("key", name, FIELDS));
          }
        });
    Given scores = fields.get("scores");
    if (scores == null || !scores.isMap() || scores.fields().isEmpty()) {
      throw (scores == null ? given : scores)
          .error("a custom policy needs scores, such as {fgd: {weight: 2}, best-fit: {weight: 1}}");
    }
    scores.fields().forEach((plugin, score) -> score.check(() -> addScore(plugin, score)));
    Given device = fields.get(DEVICE);
    if (device != null) {
      add(DEVICE, "", DEVICE, "", device, item -> List.of(item.text()));
    }
    Given name = fields.get("name");
    String base = name == null ? String.join("+", plugins) : DistinctNames.composed(name.text());
    return variants.stream().map(variant -> policy(base, name != null, variant)).toList();
  }

  private void addScore(String plugin, Given score) {
    PluginFactory factory = registry.plugin(plugin);
    plugins.add(plugin);
    if (score.isEmpty()) {
      return;
    }
    if (!score.isMap()) {
      throw new InputException("expected a map, such as {weight: 1}");
    }
    for (Map.Entry<String, Given> field : score.fields().entrySet()) {
      String name = field.getKey();
      String label = plugin + "." + name;
      if (name.equals(WEIGHT)) {
        Type<Integer> weights = Type.whole(0, Policy.MAX_WEIGHT);
        add(label, plugin, name, "1", field.getValue(), item -> cells(weights, item));
      } else {
        Option option = option(factory, name, field.getValue());
        String byDefault = NamedPolicy.defaultOf(option);
        add(label, plugin, name, byDefault, field.getValue(), item -> cells(typeOf(option), item));
      }
    }
  }

  private static Option option(PluginFactory factory, String name, Given given) {
    List<String> known = new ArrayList<>(List.of(WEIGHT));
    factory.options().forEach(option -> known.add(option.name()));
    if (!known.contains(name)) {
      throw given.error(Suggestions.unknown("option", name, known));
    }
    return PolicyCheck.option(factory, name);
  }

  private static Type<?> typeOf(Option option) {
    if (option instanceof Option.Numeric numeric) {
      return Type.number(numeric.min(), numeric.max());
    }
    List<String> words = ((Option.Choice) option).words();
    return Type.text(text -> words.get(Scalars.indexOf(text, words)), word -> word);
  }

  private <T> List<Object> cells(Type<T> type, Given item) {
    return type.read(item, inputs).stream().map(type::cell).toList();
  }

  private void add(
      String label,
      String plugin,
      String name,
      String byDefault,
      Given values,
      Function<Given, List<Object>> read) {
    List<Map<String, Object>> choices = new ArrayList<>();
    for (Given item : values.axis()) {
      item.within(() -> read.apply(item)).forEach(cell -> choices.add(Map.of(label, cell)));
      values.check(() -> Axis.checkSize(choices.size()));
    }
    parts.put(label, new Part(plugin, name, byDefault, values.isList() || choices.size() > 1));
    variants = values.within(() -> Axis.product(variants, choices));
  }

  /** A policy without a name of its own shows all that sets it apart from its plugins. */
  private NamedPolicy policy(String base, boolean named, Map<String, Object> variant) {
    Map<String, Object> cells = new LinkedHashMap<>();
    List<String> shown = new ArrayList<>();
    Map<String, Map<String, String>> options = new LinkedHashMap<>();
    variant.forEach(
        (label, cell) -> {
          Part part = Objects.requireNonNull(parts.get(label));
          String text = cell instanceof Double number ? Scalars.plain(number) : cell.toString();
          options.computeIfAbsent(part.plugin(), k -> new LinkedHashMap<>()).put(part.name(), text);
          if (part.swept()) {
            cells.put("policy_" + label.toLowerCase(Locale.ROOT).replaceAll("\\W", "_"), cell);
          }
          if (part.swept() || (!named && !text.equals(part.byDefault()))) {
            shown.add((plugins.size() == 1 ? part.name() : label) + "=" + text);
          }
        });
    List<Policy.Score> scores = new ArrayList<>();
    for (String plugin : plugins) {
      Map<String, String> own = new LinkedHashMap<>(options.getOrDefault(plugin, Map.of()));
      String weight = own.remove(WEIGHT);
      scores.add(new Policy.Score(plugin, weight == null ? 1 : Integer.parseInt(weight), own));
    }
    shown.sort(null);
    String name = shown.isEmpty() ? base : base + "(" + String.join(" ", shown) + ")";
    Policy policy = new Policy(name, scores, (String) variant.getOrDefault(DEVICE, ""));
    return NamedPolicy.of(policy, cells, registry);
  }
}
