package org.gpusweep.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.model.InputException;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.PluginCheck;
import org.gpusweep.plugin.PluginFactory;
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
      description = "Test that plugins, by default those of --jars, keep the cache's contract.")
  private boolean check;

  @Mixin private Console console;
  @Mixin private PluginJars plugins;

  @Override
  public Integer call() {
    Registry registry = plugins.registry();
    names.forEach(registry::policy); // Refuses an unknown name.
    if (check) {
      return check(registry);
    }
    list(registry, names.isEmpty() ? registry.names() : names, console.out());
    return Main.DONE;
  }

  private int check(Registry registry) {
    List<String> chosen = new ArrayList<>(names);
    if (chosen.isEmpty()) {
      chosen.addAll(registry.names());
      chosen.removeAll(Registry.builtIn().names());
    }
    if (chosen.isEmpty()) {
      throw new InputException("--check needs --jars, or the name of a plugin");
    }
    int status = Main.DONE;
    for (PluginFactory plugin : chosen.stream().map(registry::plugin).toList()) {
      try {
        int answers = PluginCheck.verify(plugin);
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

  private static void list(Registry registry, List<String> shown, PrintWriter out) {
    for (PluginFactory plugin : registry.plugins()) {
      if (!shown.contains(plugin.name())) {
        continue;
      }
      out.println(plugin.name());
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
