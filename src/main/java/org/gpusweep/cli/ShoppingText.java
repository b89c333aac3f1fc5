package org.gpusweep.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.advice.PlanNotes;
import org.gpusweep.engine.advice.Planner;
import org.gpusweep.engine.scenario.Growth;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Prices;
import org.gpusweep.study.job.GridRun;
import org.gpusweep.study.plan.Buyer;
import org.gpusweep.study.plan.Shop;
import org.gpusweep.study.plan.ShoppingList;
import org.gpusweep.study.simon.SchedulerExport;
import org.jspecify.annotations.Nullable;

/**
 * What {@code plan} prints of a catalog: a list for each policy and each setting of the other axes.
 */
final class ShoppingText {
  private static final int MAX_CAUSES = 8;

  private final PlanAxes axes;
  private final Buyer.Terms terms;
  private final int seeds;
  private final int seedsNeeded;
  private final Map<GridRun, ShoppingList> lists = new LinkedHashMap<>();

  ShoppingText(Buyer.Terms terms) {
    this.terms = terms;
    axes = PlanAxes.of(terms.grid());
    seeds = terms.grid().seedCount();
    seedsNeeded = Planner.seedsNeeded(terms.share(), seeds);
  }

  void add(GridRun run, ShoppingList list) {
    lists.put(run, list);
  }

  ObjectNode json() {
    ObjectNode json = Json.object().put("seeds", seeds).put("seeds_needed", seedsNeeded);
    ArrayNode plans = json.putArray("plans");
    lists.forEach(
        (run, list) -> {
          ObjectNode entry = plans.addObject();
          axes.columns().forEach(name -> entry.set(name, Json.cell(run.cell(name))));
          bought(list).forEach(entry.putObject("buy")::put);
          figures(list).forEach((name, value) -> entry.set(name, Json.cell(value)));
          ArrayNode beyond = entry.putArray("cannot_fix");
          list.beyond()
              .forEach(
                  each ->
                      beyond
                          .addObject()
                          .put("example", each.example())
                          .put("pods", each.pods())
                          .put("reason", each.reason())
                          .set("gpus", Json.number(each.gpus())));
          PlanNotes.ofQuotas(run.settings())
              .forEach(note -> beyond.addObject().put("reason", note));
        });
    return json;
  }

  void printCsv(PrintWriter out) {
    CsvPrinter csv = new CsvPrinter(out);
    csv.row(
        Stream.of(
                axes.columns(), List.of("buy"), figures(lists.values().iterator().next()).keySet())
            .flatMap(Collection::stream)
            .toList());
    lists.forEach(
        (run, list) -> {
          List<@Nullable Object> cells = new ArrayList<>();
          axes.columns().forEach(name -> cells.add(run.cell(name)));
          cells.add(
              bought(list).entrySet().stream()
                  .map(each -> each.getKey() + ":" + each.getValue())
                  .collect(Collectors.joining(" ")));
          cells.addAll(figures(list).values());
          csv.row(cells);
        });
  }

  private static Map<String, Integer> bought(ShoppingList list) {
    Map<String, Integer> bought = new LinkedHashMap<>();
    IntStream.range(0, list.mix().size())
        .filter(type -> list.mix().get(type) > 0)
        .forEach(type -> bought.put(list.shop().types().get(type).name(), list.mix().get(type)));
    return bought;
  }

  private static Map<String, @Nullable Object> figures(ShoppingList list) {
    boolean priced = list.shop().isPriced();
    Map<String, @Nullable Object> figures = new LinkedHashMap<>();
    figures.put("possible", list.exists());
    figures.put("price_per_hour", priced ? finite(list.cost()) : null);
    figures.put("cheapest", list.isCheapest());
    figures.put("lower_bound_price_per_hour", priced ? finite(list.lowerBound()) : null);
    figures.put(
        "lower_bound_nodes",
        priced || Double.isNaN(list.lowerBound()) ? null : Long.valueOf((long) list.lowerBound()));
    figures.put("gap_pct", finite(Math.rint(100 * list.gapPct()) / 100));
    figures.put("added_nodes", list.exists() ? Long.valueOf(list.nodes()) : null);
    figures.put("added_gpus", list.exists() ? Long.valueOf(list.gpus()) : null);
    figures.put("seeds_placed", list.seedsPlaced());
    figures.put("goal_value", finite(list.figure()));
    figures.put(
        "pods_left",
        list.exists()
            ? Integer.valueOf(list.beyond().stream().mapToInt(ShoppingList.Beyond::pods).sum())
            : null);
    figures.put("reason", list.reason());
    return figures;
  }

  private static @Nullable Double finite(double value) {
    return Double.isFinite(value) ? value : null;
  }

  void printTable(PrintWriter out) {
    Goal goal = terms.goal();
    out.println(
        "The cheapest nodes with which "
            + (goal == null ? "every pod is placed" : goal.text())
            + ", as far as buying can help"
            + (seeds == 1
                ? ", for one seed (--seed 1..20 tries more)."
                : ", in at least " + seedsNeeded + " of " + seeds + " seeds."));
    lists.forEach(
        (run, list) -> {
          Settings settings = run.settings();
          double growth = settings.get(Growth.KEY);
          out.println();
          out.println(
              Console.oneLine(
                  axes.describe(run)
                      + (growth > 0 ? ", at " + Growth.text(growth) + " growth" : "")
                      + ": "
                      + headline(list)));
          if (list.exists() && list.nodes() > 0) {
            printList(list, out);
          }
          if (goal != null && list.exists()) {
            out.println(RunText.format("%s is then %,.1f.", goal.column(), list.figure()));
          }
          printBeyond(list, PlanNotes.ofQuotas(settings), out);
        });
    lists.entrySet().stream()
        .flatMap(each -> hints(each.getKey().settings(), each.getValue()))
        .distinct()
        .forEach(hint -> out.printf("%n%s%n", hint));
  }

  /** What else a buyer should try before relying on a list. */
  private Stream<String> hints(Settings settings, ShoppingList list) {
    List<String> hints = new ArrayList<>();
    boolean buys = list.exists() && list.nodes() > 0 && terms.goal() == null;
    if (buys
        && !settings.get(ScenarioKeys.REPACK)
        && Population.of(settings).residents().stream().anyMatch(Pod::isMovable)) {
      hints.add(
          "Running pods stay where they are, so moves may save nodes: --repack plans as if all were placed anew, and 'gpusweep unblock' finds the moves for one job.");
    }
    if (!settings.cluster().isKubernetes()) {
      return hints.stream();
    }
    if (lists.keySet().stream()
        .noneMatch(run -> SchedulerExport.needs(run.settings().policy()).isEmpty())) {
      hints.add(
          "kube-scheduler does not place pods like this. --policy kube-default, or its configuration file, plans for it.");
    } else if (buys
        && lists.size() == 1
        && settings.policy().name().equals("kube-default")
        && list.cost() > list.lowerBound()) {
      hints.add(
          "kube-default spreads pods, and packing them may need fewer nodes: --policy kube-default,kube-most-allocated plans for both.");
    }
    return hints.stream();
  }

  private static String headline(ShoppingList list) {
    if (!list.exists()) {
      return "no list was found, as " + list.reason() + ".";
    }
    return list.nodes() == 0
        ? list.beyond().isEmpty()
            ? "buy nothing."
            : "buy nothing, though some pods stay unplaced: nothing on sale helps them."
        : "buy "
            + RunText.count(list.nodes(), "node")
            + " with "
            + RunText.count(list.gpus(), "GPU")
            + (list.shop().isPriced()
                ? ", for " + cost(list, list.cost()) + "."
                : ". No prices are known, so these are the fewest nodes.");
  }

  private static void printList(ShoppingList list, PrintWriter out) {
    Shop shop = list.shop();
    TextTable table =
        new TextTable(
            List.of("  Node", "Type", "Count", "GPUs", "Each per hour", "Per hour")
                .subList(0, shop.isPriced() ? 6 : 4));
    for (int type = 0; type < list.mix().size(); type++) {
      Node node = shop.types().get(type);
      int count = list.mix().get(type);
      List<Object> row =
          new ArrayList<>(
              List.of(
                  "  " + node.name(),
                  Prices.namesOf(node).stream().findFirst().orElse(""),
                  count,
                  count * node.type().gpuCount()));
      if (shop.isPriced()) {
        row.add(RunText.format("%,.2f", shop.prices().get(type)));
        row.add(RunText.format("%,.2f", count * shop.prices().get(type)));
      }
      if (count > 0) {
        table.row(row);
      }
    }
    table.print(out);
    String bound =
        list.lowerBound() > 0
            ? RunText.format(
                "No policy could do with less than %s, which is %.1f%% below. ",
                cost(list, list.lowerBound()), list.gapPct())
            : "";
    String search =
        list.isCheapest()
            ? "For this policy, every cheaper mix was ruled out."
            : "It is not proved the cheapest: for this policy, mixes below "
                + cost(list, list.floor())
                + " were ruled out, and --max-trials goes on.";
    out.println(
        list.cost() <= list.lowerBound()
            ? "That meets the lower bound: no policy could do with less."
            : bound + search);
  }

  private static String cost(ShoppingList list, double cost) {
    return list.shop().isPriced()
        ? RunText.format("%,.2f an hour", cost)
        : RunText.count((long) cost, "node");
  }

  private static void printBeyond(ShoppingList list, List<String> quotas, PrintWriter out) {
    if (!list.beyond().isEmpty() || !quotas.isEmpty()) {
      out.println("Buying cannot fix:");
    }
    list.beyond().stream()
        .limit(MAX_CAUSES)
        .forEach(
            each ->
                out.println(
                    Console.oneLine(
                        "  "
                            + RunText.count(each.pods(), "pod")
                            + " with "
                            + RunText.units(1000 * each.gpus())
                            + " GPUs, such as "
                            + each.example()
                            + ": "
                            + each.reason())));
    if (list.beyond().size() > MAX_CAUSES) {
      out.println(
          "  and "
              + RunText.count(list.beyond().size() - MAX_CAUSES, "more cause")
              + "; --format json has all");
    }
    quotas.forEach(note -> out.println(Console.oneLine("  " + note)));
  }
}
