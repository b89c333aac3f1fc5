package org.gpusweep.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.model.InputException;
import org.gpusweep.plugin.DeschedulerFactory;
import org.gpusweep.plugin.Extension;
import org.gpusweep.plugin.FilterFactory;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.PluginCheck;
import org.gpusweep.plugin.PluginFactory;
import org.gpusweep.plugin.QueueFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code policies} command. */
@Command(name = "policies", description = "List each policy, its options and its source.")
final class PoliciesCommand implements Callable<Integer> {
  @CommandLine.Parameters(paramLabel = "NAME", description = "Only these. By default, all.")
  private List<String> names = new ArrayList<>();

  @CommandLine.Option(
      names = "--check",
      description = "Test that plugins, by default those of --jars, keep their contracts.")
  private boolean check;

  @Mixin private Console console;
  @Mixin private PluginJars plugins;

  @Override
  public Integer call() {
    Registry registry = plugins.registry();
    List<String> others =
        registry.extensions(Extension.class).stream().map(Extension::name).toList();
    names.stream()
        .filter(name -> !others.contains(name))
        .forEach(registry::policy); // Refuses an unknown name.
    List<String> all = Stream.concat(registry.names().stream(), others.stream()).toList();
    if (check) {
      return check(registry, all);
    }
    list(registry, names.isEmpty() ? all : names, console.out());
    return Main.DONE;
  }

  private int check(Registry registry, List<String> all) {
    List<String> chosen = new ArrayList<>(names);
    if (chosen.isEmpty()) {
      chosen.addAll(all);
      chosen.removeAll(Registry.builtIn().names());
    }
    if (chosen.isEmpty()) {
      throw new InputException("--check needs --jars, or the name of a plugin");
    }
    int status = Main.DONE;
    for (String name : chosen) {
      Extension plugin =
          registry.names().contains(name)
              ? registry.plugin(name)
              : registry.extension(Extension.class, name);
      try {
        int answers = verify(plugin);
        String verdict =
            answers == 0 ? "never cached, so nothing to check" : answers + " answers checked";
        console.out().println(plugin.name() + ": ok, " + verdict);
      } catch (RuntimeException | LinkageError e) {
        String fault = e instanceof PluginCheck.Violation ? e.getMessage() : "it threw " + e;
        console.err().println("error: " + Console.oneLine(plugin.name() + ": " + fault));
        status = Main.FAILED;
      }
    }
    return status;
  }

  private static int verify(Extension plugin) {
    if (plugin instanceof QueueFactory queue) {
      return PluginCheck.verify(queue);
    }
    if (plugin instanceof FilterFactory filter) {
      return PluginCheck.verify(filter);
    }
    return plugin instanceof DeschedulerFactory rule
        ? PluginCheck.verify(rule)
        : PluginCheck.verify((PluginFactory) plugin);
  }

  /** The setting that names a plugin which is no score. */
  private static String use(Extension plugin) {
    if (plugin instanceof QueueFactory queue) {
      return queue.knowsDurations() ? " (a queue, which knows true durations)" : " (a queue)";
    }
    return plugin instanceof FilterFactory
        ? " (a filter)"
        : plugin instanceof DeschedulerFactory ? " (a deschedule.policy)" : "";
  }

  private static void list(Registry registry, List<String> shown, PrintWriter out) {
    for (Extension plugin :
        Stream.concat(registry.plugins().stream(), registry.extensions(Extension.class).stream())
            .toList()) {
      if (!shown.contains(plugin.name())) {
        continue;
      }
      out.println(plugin.name() + use(plugin));
      out.println("  " + plugin.description());
      plugin.options().forEach(option -> out.println("  option " + describe(option)));
      out.println("  source: " + plugin.source());
      out.println();
    }
    for (Registry.Preset preset : registry.presets()) {
      if (!shown.contains(preset.policy().name())) {
        continue;
      }
      out.println(preset.policy().name());
      out.println("  " + preset.description());
      out.println(
          preset.policy().scores().stream()
              .map(score -> score.weight() + " x " + score.plugin())
              .collect(joining(", ", "  scores: ", "")));
      out.println("  source: " + preset.source());
      out.println();
    }
    out.println("Mix them, or set options, in a job file:");
    out.println("  policy: {name: mix, scores: {fgd: {weight: 2}, dot-product: {norm: node}}}");
  }

  private static String describe(Option option) {
    String values;
    if (option instanceof Option.Numeric number) {
      values =
          plain(number.min())
              + " to "
              + plain(number.max())
              + "; default "
              + plain(number.defaultValue());
    } else {
      Option.Choice choice = (Option.Choice) option;
      values = String.join(", ", choice.words()) + "; default " + choice.words().get(0);
    }
    return option.name() + " (" + values + "): " + option.description();
  }

  private static String plain(double number) {
    return Math.abs(number) < 1e15
        ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
        : Double.toString(number);
  }
}
