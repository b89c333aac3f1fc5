package org.gpusweep.engine.rules.scores;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.gpusweep.plugin.DeschedulerFactory;
import org.gpusweep.plugin.Extension;
import org.gpusweep.plugin.FilterFactory;
import org.gpusweep.plugin.PluginFactory;
import org.gpusweep.plugin.QueueFactory;

/** Every plugin and named policy that a job may use. It is immutable. */
public final class Registry {
  private final Map<String, PluginFactory> plugins = new LinkedHashMap<>();
  private final Map<String, Preset> presets = new LinkedHashMap<>();

  private final List<Extension> others = new ArrayList<>();
  private final List<Extension> users;

  /** The kinds of plugin that a jar may declare. */
  public static final List<Class<? extends Extension>> KINDS =
      List.of(
          PluginFactory.class, QueueFactory.class, FilterFactory.class, DeschedulerFactory.class);

  /** A named mix of plugins. */
  public record Preset(Policy policy, String description, String source) {}

  private Registry(List<? extends Extension> added) {
    users = List.copyOf(added);
    List<PluginFactory> all =
        new ArrayList<>(
            List.of(
                new MinRegret(),
                new MinWaste(),
                new Fgd(),
                new BestFit(),
                new DotProduct(),
                new GpuPacking(),
                new GpuClustering(),
                new RandomFit(),
                new SimonScore(),
                new Pwr()));
    all.addAll(KubePolicies.plugins());
    for (Extension each : added) {
      if (each instanceof PluginFactory score) {
        all.add(score);
      } else if (others.stream().anyMatch(other -> other.name().equals(each.name()))) {
        throw new InputException(
            each.getClass().getName() + ": another plugin is already named '" + each.name() + "'");
      } else {
        others.add(each);
      }
    }
    for (Preset preset : KubePolicies.presets()) {
      presets.put(preset.policy().name(), preset);
    }
    for (PluginFactory factory : all) {
      String name = factory.name();
      if (presets.containsKey(name) || plugins.putIfAbsent(name, factory) != null) {
        throw new InputException(
            factory.getClass().getName() + ": another policy is already named '" + name + "'");
      }
    }
  }

  public static Registry builtIn() {
    return new Registry(List.of());
  }

  /** The built-in plugins and these. */
  public static Registry with(List<? extends Extension> factories) {
    return new Registry(factories);
  }

  /** The built-in plugins and those that the loader's jars declare as services. */
  public static Registry load(ClassLoader loader) {
    List<Extension> found = new ArrayList<>();
    try {
      KINDS.forEach(kind -> ServiceLoader.load(kind, loader).forEach(found::add));
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new InputException("cannot load a plugin: " + e.getMessage(), e);
    }
    return new Registry(found);
  }

  public List<PluginFactory> plugins() {
    return List.copyOf(plugins.values());
  }

  /** The plugins of every kind that are not built in. */
  public List<Extension> users() {
    return users;
  }

  /** Users' plugins of a kind other than scores. */
  public <F extends Extension> List<F> extensions(Class<F> kind) {
    return others.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  public <F extends Extension> F extension(Class<F> kind, String name) {
    List<F> all = extensions(kind);
    return all.stream()
        .filter(each -> each.name().equals(name))
        .findAny()
        .orElseThrow(
            () ->
                new InputException(
                    Suggestions.unknown(
                        "plugin", name, all.stream().map(Extension::name).toList())));
  }

  public List<Preset> presets() {
    return List.copyOf(presets.values());
  }

  /** The names that {@link #policy} accepts. */
  public List<String> names() {
    List<String> names = new ArrayList<>(plugins.keySet());
    names.addAll(presets.keySet());
    return names;
  }

  /** The preset of this name, or the plugin of this name on its own. */
  public Policy policy(String name) {
    Preset preset = presets.get(name);
    if (preset != null) {
      return preset.policy();
    }
    if (!plugins.containsKey(name)) {
      throw new InputException(Suggestions.unknown("policy", name, names()));
    }
    return Policy.of(name);
  }

  public PluginFactory plugin(String name) {
    PluginFactory factory = plugins.get(name);
    if (factory == null) {
      throw new InputException(Suggestions.unknown("score plugin", name, plugins.keySet()));
    }
    return factory;
  }
}
