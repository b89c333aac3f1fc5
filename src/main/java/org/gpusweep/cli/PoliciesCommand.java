package org.gpusweep.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.concurrent.Callable;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.PluginFactory;
import org.gpusweep.policies.Registry;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code policies} command. */
@Command(name = "policies", description = "List each policy, its options and its source.")
final class PoliciesCommand implements Callable<Integer> {
  @Mixin private Console console;
  @Mixin private PluginJars plugins;

  @Override
  public Integer call() {
    PrintWriter out = console.out();
    Registry registry = plugins.registry();
    for (PluginFactory plugin : registry.plugins()) {
      out.println(plugin.name());
      out.println("  " + plugin.description());
      plugin.options().forEach(option -> out.println("  option " + describe(option)));
      out.println("  source: " + plugin.source());
      out.println();
    }
    for (Registry.Preset preset : registry.presets()) {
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
    return Main.DONE;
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
