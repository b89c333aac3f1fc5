package org.gpusweep.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.Plan;
import org.gpusweep.engine.advice.Planner;
import org.gpusweep.engine.features.phases.PhaseKeys;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code plan} command. */
@Command(
    name = "plan",
    description = "Find how many added nodes a workload needs, for each policy.")
final class PlanCommand implements Callable<Integer> {
  private static final long PROGRESS_EVERY_NS = TimeUnit.SECONDS.toNanos(5);
  private static final String NO_NODE = "plan needs the node to add: give --node FILE";

  @Option(
      names = "--node",
      paramLabel = "FILE",
      split = ",",
      description =
          "The node to add, as CSV or a Kubernetes Node; several are compared. Default: the job's"
              + " add_nodes.template.")
  private List<String> nodeFiles = new ArrayList<>();

  @Option(
      names = "--share",
      paramLabel = "SHARE",
      description = "The share of seeds in which every pod must be placed. Default: 0.95.")
  private double share = 0.95;

  @Option(
      names = "--max-nodes",
      paramLabel = "N",
      description =
          "The most added nodes to try. Default: twice the cluster with its lower bound, and at"
              + " least 1000.")
  private @Nullable Integer maxNodes;

  @Mixin private Output output;

  @Mixin private Console console;
  @Mixin private JobArguments job;

  private long lastProgressNs;

  @Override
  public Integer call() {
    output.check(true);
    if (!(share > 0 && share <= 1)) {
      throw new InputException(
          "--share: expected above 0 and at most 1, such as 0.95, not " + share);
    }
    if (maxNodes != null && (maxNodes < 0 || maxNodes > WhatIf.MAX_ADDED)) {
      throw new InputException(
          "--max-nodes: expected 0 to " + WhatIf.MAX_ADDED + ", not " + maxNodes);
    }
    Grid grid = job.grid(withTemplate(job.job()));
    warnOfUnused(grid);
    Simulator simulator = new Simulator(job.registry());
    OptionalInt max = maxNodes == null ? OptionalInt.empty() : OptionalInt.of(maxNodes);
    PlanText text = new PlanText(grid, share);
    Set<String> warned = new LinkedHashSet<>();
    lastProgressNs = System.nanoTime();
    for (int first = 0; first < grid.size(); first += grid.seedCount()) {
      List<Settings> seeds = new ArrayList<>();
      for (int seed = 0; seed < grid.seedCount(); seed++) {
        seeds.add(grid.run(first + seed).settings());
      }
      if (seeds.get(0).find(WhatIf.TEMPLATE) == null) {
        throw new InputException(NO_NODE);
      }
      String setting = text.describe(grid.run(first));
      Plan plan = Planner.plan(simulator, seeds, share, max, count -> progress(setting, count));
      plan.warnings().stream().filter(warned::add).forEach(console::warn);
      text.add(grid.run(first), plan);
    }
    Consumer<PrintWriter> printer =
        output.is(Output.Format.CSV) ? text::printCsv : text::printTable;
    return output.print(
        console,
        () -> text.json().set("warnings", Json.cell(warned)),
        () -> printer.accept(console.out()));
  }

  private void warnOfUnused(Grid grid) {
    List<Settings> runs =
        IntStream.range(0, grid.size() / grid.seedCount())
            .mapToObj(each -> grid.run(each * grid.seedCount()).settings())
            .toList();
    job.warnOfKeep();
    job.warnOfUnused(
        runs,
        "clones only probe the room that is left, and need no place; --inflation adds demand",
        "clone_ratio");
    job.warnOfUnused(runs, "it measures a run and moves no pod", "final_waste");
    List<Settings> unguided =
        runs.stream()
            .filter(
                run -> run.get(PhaseKeys.APPS).isEmpty() && run.find(PhaseKeys.DESCHEDULER) == null)
            .toList();
    job.warnOfUnused(unguided, "its pods are never placed; --apps adds pods", "new_workload");
    if (job.isSet("add_nodes.count")) {
      console.warn("add_nodes.count has no effect here, as plan finds the count");
    }
  }

  /** The job with the template of {@code --node}, and without a sweep of counts. */
  private JobSpec withTemplate(JobSpec given) {
    if (nodeFiles.isEmpty()) {
      if (!given.has("add_nodes")) {
        throw new InputException(NO_NODE);
      }
      return given.with("add_nodes.count", "1");
    }
    for (String file : nodeFiles) {
      Source.of("").glob(file); // Reports a missing file without naming a setting.
    }
    if (given.has("add_nodes")) {
      console.warn("--node takes the place of the job's add_nodes");
    }
    return given.with("add_nodes", "none").with("add_nodes.template", String.join(",", nodeFiles));
  }

  private void progress(String setting, int count) {
    if (System.nanoTime() - lastProgressNs > PROGRESS_EVERY_NS) {
      lastProgressNs = System.nanoTime();
      console.err().println(Console.oneLine(setting + ": trying " + count + " added nodes"));
    }
  }
}
