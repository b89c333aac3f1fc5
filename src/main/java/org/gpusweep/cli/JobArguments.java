package org.gpusweep.cli;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.gpusweep.job.Grid;
import org.gpusweep.job.Job;
import org.gpusweep.job.Key;
import org.gpusweep.job.Keys;
import org.gpusweep.job.Run;
import org.gpusweep.model.InputException;
import org.gpusweep.policies.Registry;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * A job file, a flag for each top-level setting, {@code --set} and {@code --jars}. Mix it in with
 * {@code @Mixin}, after any parameter that comes before the job.
 */
final class JobArguments {
  @Parameters(
      index = "+",
      arity = "0..1",
      paramLabel = "JOB",
      description = "A job file. With no job and no inputs, the embedded synthetic example.")
  private @Nullable String file;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUES",
      description = "Any setting, nested ones too: typical_pods.threshold=60,95.")
  private List<String> sets = new ArrayList<>();

  @Mixin private PluginJars plugins;

  private final Map<String, OptionSpec> flags = new LinkedHashMap<>();
  private @Nullable CommandSpec command;

  @Spec(Spec.Target.MIXEE)
  void addFlags(CommandSpec mixee) {
    command = mixee;
    mixee.usageMessage().abbreviateSynopsis(true).sortOptions(false);
    for (String name : Keys.under("")) {
      flags.put(name, flag(name));
    }
    flags.values().forEach(mixee::addOption);
  }

  private static OptionSpec flag(String name) {
    Key<?> key = Keys.find(name);
    String help =
        key == null
            ? "A block of " + String.join(", ", Keys.under(name + ".")) + "."
            : key.help()
                + (key.defaultText().equals("none") ? "" : " Default: " + key.defaultText() + ".");
    OptionSpec.Builder flag =
        OptionSpec.builder("--" + name.replace('_', '-'))
            .type(List.class)
            .auxiliaryTypes(String.class)
            .paramLabel(key == null ? "'{KEY: VALUE}'" : key.isFlag() ? "true|false" : "VALUES")
            .description(help.replace("%", "%%"));
    if (key != null && key.isFlag()) {
      flag.arity("0..1").preprocessor((args, spec, arg, info) -> implyTrue(args, info));
    }
    return flag.build();
  }

  /** A bare switch means true, and must not take the job file for its value. */
  @SuppressWarnings("JdkObsolete") // The stack is picocli's.
  private static boolean implyTrue(Stack<String> args, Map<String, Object> info) {
    boolean attached = "=".equals(info.get("separator"));
    if (!attached && (args.isEmpty() || !args.peek().matches("(true|false)(,(true|false))*"))) {
      args.push("true");
    }
    return false;
  }

  Registry registry() {
    return plugins.registry();
  }

  /** The jars of {@code --jars}, as absolute paths. */
  List<Path> jars() {
    return plugins.paths();
  }

  /** The job file as it was named; null if there is none. */
  @Nullable String file() {
    return file;
  }

  /** Whether neither a job nor an input is named. */
  boolean isExample() {
    return file == null && !isSet("cluster") && !isSet("workload");
  }

  private boolean isSet(String name) {
    return !valuesOf(name).isEmpty() || sets.stream().anyMatch(set -> set.startsWith(name + "="));
  }

  private List<String> valuesOf(String name) {
    OptionSpec flag = flags.get(name);
    List<String> values = flag == null ? null : flag.getValue();
    return values == null ? List.of() : values;
  }

  /** The job, with the flags applied. */
  Job job() {
    return override(file != null ? Job.read(file) : isExample() ? Job.example() : Job.empty());
  }

  /** The checked runs. It prints the job's warnings. */
  Grid grid() {
    return grid(job());
  }

  /** The same for a job that the command has changed. */
  Grid grid(Job job) {
    Grid grid = job.grid(registry());
    if (command != null) {
      for (String warning : grid.warnings()) {
        Console.warn(command.commandLine().getErr(), warning);
      }
    }
    return grid;
  }

  /** The job's only run; of the example, its main one. */
  Run single() {
    Grid grid = grid(isExample() ? override(Job.exampleRun()) : job());
    if (grid.size() > 1) {
      String axes =
          grid.axisSizes().entrySet().stream()
              .map(axis -> axis.getKey() + " has " + axis.getValue())
              .collect(joining(", "));
      throw new InputException(
          "this command takes one value for each setting, but "
              + axes
              + "; choose with flags, or sweep with 'gpusweep run'");
    }
    return grid.run(0);
  }

  private Job override(Job base) {
    Job job = base;
    for (String name : flags.keySet()) {
      if (!valuesOf(name).isEmpty()) {
        job = job.with(name, String.join(",", valuesOf(name)));
      }
    }
    for (String set : sets) {
      int equals = set.indexOf('=');
      if (equals <= 0) {
        throw new InputException("--set: expected KEY=VALUES, not '" + set + "'");
      }
      job = job.with(set.substring(0, equals).strip(), set.substring(equals + 1));
    }
    return job;
  }
}
