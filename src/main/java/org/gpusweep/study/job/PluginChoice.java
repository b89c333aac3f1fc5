package org.gpusweep.study.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.gpusweep.engine.rules.scores.PolicyCheck;
import org.gpusweep.engine.spec.Chosen;
import org.gpusweep.engine.spec.Entry;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.Suggestions;
import org.gpusweep.plugin.Extension;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.QueueFactory;

/**
 * Reads a setting that names a plugin other than a score: {@code NAME}, or {@code {NAME: OPTIONS}}.
 */
final class PluginChoice {
  private PluginChoice() {}

  static List<Chosen> read(
      Given given, Inputs inputs, Class<? extends Extension> kind, List<String> builtIn) {
    if (given.isMap() && given.fields().size() != 1) {
      throw given.error("expected one name, or one name with its options: {NAME: {OPTION: VALUE}}");
    }
    String name = given.isMap() ? given.fields().keySet().iterator().next() : given.text();
    Given options = given.fields().getOrDefault(name, given.withFields(Map.of()));
    List<String> own = inputs.registry().extensions(kind).stream().map(Extension::name).toList();
    if (builtIn.contains(name)) {
      if (own.contains(name)) {
        throw given.error("a plugin has the name of the built-in '" + name + "'; rename it");
      }
      if (!options.fields().isEmpty()) {
        throw options.error(name + " takes no options here");
      }
      return List.of(Chosen.of(name));
    }
    if (!own.contains(name)) {
      throw given.error(
          Suggestions.unknown(
              "value", name, Stream.concat(builtIn.stream(), own.stream()).toList()));
    }
    if (!options.isMap() && !options.isEmpty()) {
      throw options.error("expected a map of options");
    }
    Extension factory = inputs.registry().extension(kind, name);
    List<Map<String, String>> variants = List.of(Map.of());
    for (Map.Entry<String, Given> field : options.fields().entrySet()) {
      Option option = field.getValue().within(() -> PolicyCheck.option(factory, field.getKey()));
      List<Map<String, String>> choices = new ArrayList<>();
      for (Given item : field.getValue().axis()) {
        String text = canonical(CustomPolicy.typeOf(option), new GivenEntry(item, inputs));
        choices.add(
            text.equals(NamedPolicy.defaultOf(option)) ? Map.of() : Map.of(option.name(), text));
      }
      variants = Axis.product(variants, choices);
    }
    boolean preempts =
        factory instanceof QueueFactory queue && queue.mode() == QueueFactory.Mode.PREEMPTIVE;
    List<Chosen> chosen =
        variants.stream().map(each -> new Chosen(name, new TreeMap<>(each), preempts)).toList();
    String code = PluginDigest.of(factory);
    chosen.forEach(each -> inputs.define(each.toString(), code));
    return chosen;
  }

  private static <T> String canonical(Type<T> type, Entry entry) {
    return type.canonical(entry.read(type).get(0));
  }
}
