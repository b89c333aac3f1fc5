package org.gpusweep.cli;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Stack;
import java.util.stream.Stream;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.trace.TraceFormat;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.GridRun;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.job.Keys;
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

  private final Map<String, List<OptionSpec>> flags = new LinkedHashMap<>();
  private @Nullable CommandSpec command;
  private String traceFormat = "";

  @Spec(Spec.Target.MIXEE)
  void addFlags(CommandSpec mixee) {
    command = mixee;
    mixee.usageMessage().abbreviateSynopsis(true).sortOptions(false);
    for (String name : Keys.under("")) {
      OptionSpec taken = mixee.findOption("--" + name);
      if (taken != null && !name.equals("format")) {
        // The command reads this flag itself.
        continue;
      }
      if (taken != null) {
        mixee.remove(taken);
        mixee.addOption(
            taken.toBuilder()
                .preprocessor((args, spec, arg, info) -> takeTraceFormat(args))
                .build());
        continue;
      }
      List<OptionSpec> spellings = new ArrayList<>();
      spellings.add(flag(name).names("--" + name.replace('_', '-')).build());
      if (name.contains("_")) {
        spellings.add(flag(name).hidden(true).build());
      }
      spellings.forEach(mixee::addOption);
      flags.put(name, spellings);
    }
  }

  private static OptionSpec.Builder flag(String name) {
    Key<?> key = Keys.find(name);
    String help =
        key == null
            ? "A block of " + String.join(", ", Keys.under(name + ".")) + "."
            : key.help()
                + (key.defaultText().equals("none") ? "" : " Default: " + key.defaultText() + ".");
    OptionSpec.Builder flag =
        OptionSpec.builder("--" + name)
            .type(List.class)
            .auxiliaryTypes(String.class)
            .paramLabel(key == null ? "'{KEY: VALUE}'" : key.isFlag() ? "true|false" : "VALUES")
            .description(help.replace("%", "%%"));
    if (key != null && key.isFlag()) {
      flag.arity("0..1").preprocessor((args, spec, arg, info) -> implyTrue(args, info));
    }
    return flag;
  }

  /** A command's own {@code --format} is that of its output, unless it names that of a trace. */
  @SuppressWarnings("JdkObsolete") // The stack is picocli's.
  private boolean takeTraceFormat(Stack<String> args) {
    boolean ofTrace =
        !args.isEmpty()
            && Stream.of(TraceFormat.values())
                .anyMatch(format -> format.word().equals(args.peek()));
    if (ofTrace) {
      traceFormat = args.pop();
    }
    return ofTrace;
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

  /** The job file's name, or without one the first workload's. */
  String name(Grid grid) {
    String name =
        file != null
            ? file.replaceFirst(".*[/:]", "").replaceFirst("(\\.[A-Za-z]+)?(\\.gz)?$", "")
            : isExample() ? "example" : Objects.toString(grid.run(0).cell("workload"), "");
    name = name.replaceAll("[^\\p{L}\\p{N}._-]+", "-").replaceFirst("^[._-]+", "");
    return name.isEmpty() ? "job" : name;
  }

  boolean isSet(String name) {
    return !valuesOf(name).isEmpty() || sets.stream().anyMatch(set -> set.startsWith(name + "="));
  }

  private List<String> valuesOf(String name) {
    List<String> values = new ArrayList<>();
    for (OptionSpec flag : flags.getOrDefault(name, List.of())) {
      List<String> given = flag.getValue();
      values.addAll(given == null ? List.of() : given);
    }
    return values;
  }

  /** The job, with the flags applied. */
  JobSpec job() {
    return override(
        file != null ? JobSpec.read(file) : isExample() ? JobSpec.example() : JobSpec.empty());
  }

  /** The checked runs. It prints the job's warnings. */
  Grid grid() {
    return grid(job());
  }

  /** The same for a job that the command has changed. */
  Grid grid(JobSpec job) {
    return grid(job, registry());
  }

  Grid grid(JobSpec job, Registry registry) {
    Grid grid = job.grid(registry);
    grid.warnings().forEach(this::warn);
    return grid;
  }

  /** The job's only run; of the example, its main one. */
  GridRun single() {
    Grid grid = grid(isExample() ? override(JobSpec.exampleRun()) : job());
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
    warnOfKeep();
    return grid.run(0);
  }

  /** For a command that writes no tables. A job file's own {@code keep} is meant for a sweep. */
  void warnOfKeep() {
    if (isSet("keep")) {
      warn("keep has no effect here, as only 'gpusweep run' writes tables");
    }
  }

  /**
   * Warns of each of these settings that some run changes, though the command has no use for it.
   */
  void warnOfUnused(List<Settings> runs, String why, String... names) {
    for (String name : names) {
      Key<?> key = Objects.requireNonNull(Keys.find(name));
      if (runs.stream()
          .anyMatch(settings -> settings.values().isChanged(key) && key.need().isMet(settings))) {
        warn(name + " has no effect here, as " + why);
      }
    }
  }

  private void warn(String text) {
    Console.warn(Objects.requireNonNull(command).commandLine().getErr(), text);
  }

  /** Any job, with the flags applied. */
  JobSpec override(JobSpec base) {
    JobSpec job = traceFormat.isEmpty() ? base : base.with("format", traceFormat);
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
