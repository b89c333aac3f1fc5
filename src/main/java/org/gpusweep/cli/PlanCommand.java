package org.gpusweep.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.advice.Plan;
import org.gpusweep.engine.advice.PlanNotes;
import org.gpusweep.engine.advice.Planner;
import org.gpusweep.engine.features.Pricing;
import org.gpusweep.engine.features.phases.PhaseKeys;
import org.gpusweep.engine.features.preemption.Preemption;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.Prices;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.plan.Buyer;
import org.gpusweep.study.plan.Shop;
import org.gpusweep.study.plan.ShoppingList;
import org.gpusweep.study.plan.TrialRunner;
import org.gpusweep.study.sweep.SparkOptions;
import org.gpusweep.study.sweep.SparkTrials;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code plan} command. */
@Command(
    name = "plan",
    description = "Find which nodes a workload needs, and how many, for each policy.")
final class PlanCommand implements Callable<Integer> {
  private static final long PROGRESS_EVERY_NS = TimeUnit.SECONDS.toNanos(5);
  private static final String NO_NODE =
      "plan needs the node to add: give --node FILE, or --catalog FILES";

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

  @Mixin private CatalogOptions catalog;
  @Mixin private SparkArguments spark;
  @Mixin private Output output;

  @Mixin private Console console;
  @Mixin private JobArguments job;

  private final Set<String> warned = new LinkedHashSet<>();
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
    if (catalog.hasCatalog() && !nodeFiles.isEmpty()) {
      throw new InputException(
          "give either --node, whose files are compared, or --catalog, whose nodes are mixed");
    }
    Goal goal = catalog.goal();
    SparkOptions options = spark.options(job.jars());
    if (options.hasMaster()) {
      spark.configureLogging();
    }
    Grid grid = job.grid(catalog.hasCatalog() ? job.job() : withTemplate(job.job()));
    if (grid.settingValues().containsKey(NodeGroups.CATALOG.column())) {
      throw new InputException(
          "plan buys nodes that stay, so it takes no job with autoscale; to compare autoscaled settings, use run --goal");
    }
    warnOfUnused(grid);
    Simulator simulator = new Simulator(job.registry());
    lastProgressNs = System.nanoTime();
    if (options.hasMaster() && catalog.isUsed()) {
      try (SparkTrials trials = new SparkTrials(options, grid)) {
        return buy(new Buyer.Terms(grid, simulator, trials, goal, share, catalog.maxTrials()));
      }
    }
    if (spark.isUsed()) {
      console.warn("Spark is not used here: that takes --master, and --catalog or --goal");
    }
    return catalog.isUsed()
        ? buy(
            new Buyer.Terms(
                grid,
                simulator,
                new TrialRunner.Local(grid, simulator),
                goal,
                share,
                catalog.maxTrials()))
        : count(grid, simulator);
  }

  /** The cheapest mix of a catalog. Without one, the job's template is all that is on sale. */
  private int buy(Buyer.Terms terms) {
    Grid grid = terms.grid();
    List<Node> types = catalog.types(this::warn);
    Prices listed = catalog.prices();
    ShoppingText text = new ShoppingText(terms);
    PlanAxes axes = PlanAxes.of(grid);
    for (int first = 0; first < grid.size(); first += grid.seedCount()) {
      Settings settings = grid.run(first).settings();
      if (terms.goal() == null) {
        Planner.refuseQueued(settings);
      } else if (!ScenarioKeys.CLOCK.isMet(settings)) {
        throw new InputException("--goal needs --replay queued, in which pods wait");
      }
      Prices prices = listed.perHour().isEmpty() ? Pricing.of(settings) : listed;
      List<Node> onSale = catalog.hasCatalog() ? types : List.of(template(settings));
      String setting = axes.describe(grid.run(first));
      ShoppingList list =
          Buyer.plan(
              terms,
              first,
              Shop.of(onSale, prices, maxNodes == null ? WhatIf.MAX_ADDED : maxNodes),
              tried -> progress(setting + ": " + tried + " mixes tried"));
      PlanNotes.ofInflation(settings).ifPresent(this::warn);
      list.warnings().forEach(this::warn);
      text.add(grid.run(first), list);
    }
    return print(text::json, output.is(Output.Format.CSV) ? text::printCsv : text::printTable);
  }

  /** The fewest copies of the job's template. */
  private int count(Grid grid, Simulator simulator) {
    OptionalInt max = maxNodes == null ? OptionalInt.empty() : OptionalInt.of(maxNodes);
    PlanText text = new PlanText(grid, share);
    PlanAxes axes = PlanAxes.of(grid);

    for (int first = 0; first < grid.size(); first += grid.seedCount()) {
      List<Settings> seeds = new ArrayList<>();
      for (int seed = 0; seed < grid.seedCount(); seed++) {
        seeds.add(grid.run(first + seed).settings());
      }
      template(seeds.get(0));
      String setting = axes.describe(grid.run(first));
      Plan plan =
          Planner.plan(
              simulator,
              seeds,
              share,
              max,
              count -> progress(setting + ": trying " + count + " added nodes"));
      PlanNotes.ofInflation(seeds.get(0)).ifPresent(this::warn);
      PlanNotes.ofQuotas(seeds.get(0)).forEach(this::warn);
      plan.warnings().forEach(this::warn);
      text.add(grid.run(first), plan);
    }
    return print(text::json, output.is(Output.Format.CSV) ? text::printCsv : text::printTable);
  }

  private static Node template(Settings settings) {
    Node template = settings.contents(WhatIf.TEMPLATE);
    if (template == null) {
      throw new InputException(NO_NODE);
    }
    return template;
  }

  private void warn(String warning) {
    if (warned.add(warning)) {
      console.warn(warning);
    }
  }

  private int print(Supplier<ObjectNode> json, Consumer<PrintWriter> printer) {
    return output.print(
        console,
        () -> json.get().set("warnings", Json.cell(warned)),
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
    if (job.isSet("preemption")
        && runs.stream()
            .anyMatch(
                run ->
                    !ScenarioKeys.CLOCK.isMet(run)
                        && run.get(Preemption.KEY) != Preemption.Mode.NONE)) {
      console.warn("preemption has no effect here, as every pod needs a place of its own");
    }
    job.warnOfUnused(runs, "it measures a run and moves no pod", "final_waste");
    List<Settings> unguided =
        runs.stream()
            .filter(
                run -> run.get(PhaseKeys.APPS).isEmpty() && run.find(PhaseKeys.DESCHEDULER) == null)
            .toList();
    job.warnOfUnused(unguided, "its pods are never placed; --apps adds pods", "new_workload");
    if (catalog.hasCatalog() && job.job().has("add_nodes")) {
      console.warn("--catalog takes the place of the job's add_nodes");
    } else if (job.isSet("add_nodes.count")) {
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

  private void progress(String text) {
    if (System.nanoTime() - lastProgressNs > PROGRESS_EVERY_NS) {
      lastProgressNs = System.nanoTime();
      console.err().println(Console.oneLine(text));
    }
  }
}
