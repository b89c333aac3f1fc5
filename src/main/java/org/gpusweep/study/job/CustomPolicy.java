package org.gpusweep.study.job;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.gpusweep.engine.rules.scores.PolicyCheck;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.PluginFactory;

/**
 * Reads {@code {name, scores: {plugin: {weight, options}}, device}}. A list for a weight, an option
 * or the device gives one policy for each value, named like {@code mix(fgd.weight=2)}. A preset
 * among the scores stands for its own scores, which the others change or add to.
 */
final class CustomPolicy {
  private static final List<String> FIELDS = List.of("name", "scores", "device");
  private static final String WEIGHT = "weight";
  private static final String DEVICE = "device";

  private final Given given;
  private final Inputs inputs;
  private final Registry registry;

  /** The presets and other plugins, which name a policy that has no name of its own. */
  private final List<String> sources = new ArrayList<>();

  /** Each plugin's score before the parts change it. */
  private final Map<String, Policy.Score> bases = new LinkedHashMap<>();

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
    Map<String, Given> plugins = new LinkedHashMap<>(scores.fields());
    for (Registry.Preset preset : registry.presets()) {
      Given score = plugins.remove(preset.policy().name());
      if (score != null) {
        score.check(() -> addPreset(preset.policy(), score));
      }
    }
    plugins.forEach((plugin, score) -> score.check(() -> addScore(plugin, score)));
    Given device = fields.get(DEVICE);
    if (device != null) {
      add(DEVICE, "", DEVICE, "", device, item -> List.of(item.text()));
    }
    Given name = fields.get("name");
    String base = name == null ? String.join("+", sources) : DistinctNames.composed(name.text());
    return variants.stream().map(variant -> policy(base, name != null, variant)).toList();
  }

  private void addPreset(Policy preset, Given score) {
    if (!score.isEmpty() && !(score.isMap() && score.fields().isEmpty())) {
      List<String> own = preset.scores().stream().map(Policy.Score::plugin).toList();
      throw new InputException(
          "takes no weight or option itself; give them to its plugins: " + String.join(", ", own));
    }
    sources.add(preset.name());
    for (Policy.Score own : preset.scores()) {
      if (bases.put(own.plugin(), own) != null) {
        throw new InputException("score plugin '" + own.plugin() + "' is in two presets");
      }
    }
  }

  private void addScore(String plugin, Given score) {
    PluginFactory factory = registry.plugin(plugin);
    if (!bases.containsKey(plugin)) {
      sources.add(plugin);
    }
    Policy.Score base = bases.computeIfAbsent(plugin, k -> new Policy.Score(plugin, 1, Map.of()));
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
        add(
            label,
            plugin,
            name,
            "" + base.weight(),
            field.getValue(),
            item -> cells(weights, item));
      } else {
        Option option = option(factory, name, field.getValue());
        String byDefault = base.options().getOrDefault(name, NamedPolicy.defaultOf(option));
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

  static Type<?> typeOf(Option option) {
    if (option instanceof Option.Numeric numeric) {
      return Type.number(numeric.min(), numeric.max());
    }
    return Type.oneOf(((Option.Choice) option).words());
  }

  private <T> List<Object> cells(Type<T> type, Given item) {
    return type.read(new GivenEntry(item, inputs)).stream().map(type::cell).toList();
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
      values.check(() -> Scalars.checkChoices(choices.size()));
    }
    parts.put(label, new Part(plugin, name, byDefault, values.isList() || choices.size() > 1));
    variants = values.within(() -> Axis.product(variants, choices));
  }

  /** A policy without a name of its own shows all that sets it apart from its plugins. */
  private NamedPolicy policy(String base, boolean named, Map<String, Object> variant) {
    List<Policy.Score> scores = bases.values().stream().map(each -> score(each, variant)).toList();
    String usualDevice = PolicyCheck.deviceOf(new Policy(base, scores, ""), registry);
    Map<String, Object> cells = new LinkedHashMap<>();
    List<Grid.Column> swept = new ArrayList<>();
    List<String> shown = new ArrayList<>();
    variant.forEach(
        (label, cell) -> {
          Part part = part(label);
          String text = text(cell);
          String column = "policy_" + label.toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
          boolean isShown = part.swept() || (!named && !text.equals(part.byDefault()));
          if (isShown) {
            shown.add((bases.size() == 1 ? part.name() : label) + "=" + text);
          }
          if (isShown || !text.equals(label.equals(DEVICE) ? usualDevice : part.byDefault())) {
            cells.put(column, cell);
          }
          if (part.swept()) {
            swept.add(new Grid.Column(column, kindOf(cell), true));
          }
        });
    shown.sort(null);
    String name = shown.isEmpty() ? base : base + "(" + String.join(" ", shown) + ")";
    Policy policy = new Policy(name, scores, (String) variant.getOrDefault(DEVICE, ""));
    Map<String, Object> written = new LinkedHashMap<>();
    if (named) {
      written.put("name", base);
    }
    write(variant, written);
    return NamedPolicy.of(policy, new NamedPolicy.Custom(cells, swept, written), registry);
  }

  private Policy.Score score(Policy.Score base, Map<String, Object> variant) {
    Map<String, String> options = new LinkedHashMap<>(base.options());
    variant.forEach(
        (label, cell) -> {
          if (part(label).plugin().equals(base.plugin())) {
            options.put(part(label).name(), text(cell));
          }
        });
    String weight = options.remove(WEIGHT);
    return new Policy.Score(
        base.plugin(), weight == null ? base.weight() : Integer.parseInt(weight), options);
  }

  /** A swept part becomes a list of one, which keeps its column and its place in the name. */
  private void write(Map<String, Object> variant, Map<String, Object> written) {
    Map<String, Map<String, Object>> scores = new LinkedHashMap<>();
    sources.forEach(source -> scores.put(source, new LinkedHashMap<>()));
    written.put("scores", scores);
    variant.forEach(
        (label, cell) -> {
          Part part = part(label);
          Map<String, Object> owner =
              label.equals(DEVICE)
                  ? written
                  : scores.computeIfAbsent(part.plugin(), k -> new LinkedHashMap<>());
          owner.put(part.name(), part.swept() ? List.of(cell) : cell);
        });
  }

  private Part part(String label) {
    return Objects.requireNonNull(parts.get(label));
  }

  private static String text(Object cell) {
    return cell instanceof Double number ? Scalars.plain(number) : cell.toString();
  }

  private static ColumnType kindOf(Object cell) {
    if (cell instanceof Long) {
      return ColumnType.WHOLE;
    }
    return cell instanceof Double ? ColumnType.NUMBER : ColumnType.TEXT;
  }
}
