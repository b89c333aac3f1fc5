package org.gpusweep.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.gpusweep.engine.advice.Plan;
import org.gpusweep.engine.advice.Planner;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.GridRun;
import org.jspecify.annotations.Nullable;

/** What {@code plan} prints: a row for each policy and each setting of the other axes. */
final class PlanText {
  private final int seeds;
  private final int seedsNeeded;

  private final PlanAxes axes;
  private final List<String> columns;

  /** The policies of one setting stand together, since they are what is compared. */
  private final Map<List<String>, List<Row>> rowsBySetting = new LinkedHashMap<>();

  private record Row(GridRun run, NodeType added, Plan plan) {}

  PlanText(Grid grid, double share) {
    seeds = grid.seedCount();
    seedsNeeded = Planner.seedsNeeded(share, seeds);
    axes = PlanAxes.of(grid);
    columns = axes.columns();
  }

  void add(GridRun run, Plan plan) {
    Node template = Objects.requireNonNull(run.settings().contents(WhatIf.TEMPLATE));
    List<String> setting =
        columns.subList(0, columns.size() - 1).stream()
            .map(name -> PlanAxes.cell(run, name))
            .toList();
    rowsBySetting
        .computeIfAbsent(setting, same -> new ArrayList<>())
        .add(new Row(run, template.type(), plan));
  }

  private List<Row> rows() {
    return rowsBySetting.values().stream().flatMap(List::stream).toList();
  }

  void printCsv(PrintWriter out) {
    CsvPrinter csv = new CsvPrinter(out);
    List<String> header = new ArrayList<>(columns);
    header.addAll(
        List.of(
            "added_nodes", "added_gpus", "lower_bound_nodes", "seeds_placed", "seeds", "reason"));
    csv.row(header);
    for (Row row : rows()) {
      Plan plan = row.plan();
      List<@Nullable Object> cells = new ArrayList<>();
      columns.forEach(name -> cells.add(row.run().cell(name)));
      cells.addAll(
          Arrays.asList(
              times(plan.addedNodes(), 1),
              times(plan.addedNodes(), row.added().gpuCount()),
              times(plan.lowerBound(), 1),
              plan.addedNodes().isPresent() ? plan.seedsPlaced() : null,
              seeds,
              plan.reason()));
      csv.row(cells);
    }
  }

  ObjectNode json() {
    ObjectNode json = Json.object().put("seeds", seeds).put("seeds_needed", seedsNeeded);
    ArrayNode plans = json.putArray("plans");
    for (Row row : rows()) {
      Plan plan = row.plan();
      ObjectNode entry = plans.addObject();
      columns.forEach(name -> entry.set(name, Json.cell(row.run().cell(name))));
      entry.put("possible", plan.addedNodes().isPresent());
      ObjectNode buy = entry.putObject("buy");
      Node template = Objects.requireNonNull(row.run().settings().contents(WhatIf.TEMPLATE));
      plan.addedNodes().stream()
          .filter(count -> count > 0)
          .forEach(count -> buy.put(template.name(), count));
      entry
          .put("added_nodes", times(plan.addedNodes(), 1))
          .put("added_gpus", times(plan.addedNodes(), row.added().gpuCount()))
          .put("lower_bound_nodes", times(plan.lowerBound(), 1))
          .put("seeds_placed", plan.seedsPlaced())
          .put("reason", plan.reason());
      double price = template.traits().offer().pricePerHour();
      entry.set(
          "price_per_hour",
          Json.number(
              plan.addedNodes().isPresent() ? price * plan.addedNodes().getAsInt() : Double.NaN));
    }
    return json;
  }

  void printTable(PrintWriter out) {
    out.println(
        "The fewest added nodes with which every pod is placed"
            + (seeds == 1
                ? ", for one seed (--seed 1..20 tries more):"
                : " in at least " + seedsNeeded + " of " + seeds + " seeds:"));
    out.println();
    List<String> header = new ArrayList<>(columns);
    header.addAll(List.of("added nodes", "added GPUs", "seeds placed", "lower bound"));
    TextTable table = new TextTable(header);
    Map<String, List<String>> settingsByReason = new LinkedHashMap<>();
    for (Row row : rows()) {
      Plan plan = row.plan();
      List<Object> cells = new ArrayList<>();
      columns.forEach(name -> cells.add(PlanAxes.cell(row.run(), name)));
      cells.add(Objects.toString(times(plan.addedNodes(), 1), "-"));
      cells.add(Objects.toString(times(plan.addedNodes(), row.added().gpuCount()), "-"));
      cells.add(plan.addedNodes().isPresent() ? plan.seedsPlaced() : "-");
      cells.add(Objects.toString(times(plan.lowerBound(), 1), "-"));
      table.row(cells);
      if (plan.addedNodes().isEmpty()) {
        String start =
            plan.lowerBound().isEmpty() ? "No number of such nodes would do" : "No count was found";
        settingsByReason
            .computeIfAbsent(start + "\n" + plan.reason(), reason -> new ArrayList<>())
            .add(axes.describe(row.run()));
      }
    }
    table.print(out);
    settingsByReason.forEach(
        (reason, settings) -> {
          String scope =
              settings.size() == rows().size() ? "" : " (" + String.join("; ", settings) + ")";
          int split = reason.indexOf('\n');
          out.println();
          out.println(
              Console.oneLine(
                  reason.substring(0, split) + scope + ": " + reason.substring(split + 1)));
        });
  }

  private static @Nullable Long times(OptionalInt count, long factor) {
    return count.isPresent() ? count.getAsInt() * factor : null;
  }
}
