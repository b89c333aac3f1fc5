package org.gpusweep.bench;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.waits.WaitTables;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.input.data.Generator;
import org.gpusweep.input.data.Recipe;
import org.gpusweep.testing.Duel;
import org.gpusweep.testing.OpenbTrace;
import org.gpusweep.testing.Setup;

/** Prints the manual's tables of min-waste against fgd, as Markdown. */
public final class MinWasteStudy {

  private static final String FILL_HEADER =
      "%n| %s | min-waste, %% | fgd, %% | gain, points | gain, pods placed |%n|---|--:|--:|--:|--:|%n";

  private MinWasteStudy() {}

  /** Takes the folder of the openb trace. */
  public static void main(String[] args) {
    OpenbTrace openb = new OpenbTrace(Path.of(args[0]));
    System.out.printf(FILL_HEADER, "openb trace");
    double sum = 0;
    for (String variant : OpenbTrace.VARIANTS) {
      sum += fillRow(variant, openb.paper(variant));
    }
    System.out.printf(Locale.ROOT, "| mean | | | %+.2f | |%n", sum / OpenbTrace.VARIANTS.size());
    Duel.Gain atFull = Duel.of(openb.paper("gpuspec33")).gain(Duel.ALLOCATED_AT_100);
    System.out.printf(Locale.ROOT, "%ngpuspec33 at 100%% arrived: %s%n", cells(atFull, "%.2f"));

    System.out.printf(FILL_HEADER, "Other settings");
    for (String variant : List.of("default", "cpu250", "gpuspec33", "multigpu50")) {
      for (double inflation : new double[] {0.9, 1.0, 2.0}) {
        fillRow(variant + ", inflation " + inflation, openb.paper(variant).inflation(inflation));
      }
      fillRow(
          variant + ", CPU nodes too",
          Setup.of(openb.nodes("all"), openb.pods(variant)).inflation(1.3));
    }

    System.out.printf(FILL_HEADER, "Synthetic inputs");
    synthetic().forEach((name, recipe) -> fillRow(name, generated(recipe).inflation(1.3)));

    System.out.printf(
        "%n| Queued, mean wait in s | min-waste | fgd | change |%n|---|--:|--:|--:|%n");
    for (double load : new double[] {0.9, 0.95}) {
      for (String variant : List.of("default", "gpushare80", "gpuspec20")) {
        queuedRow(variant, load, openb.paper(variant));
      }
      queuedRow("synthetic example", load, generated(Recipe.EXAMPLE));
    }
  }

  /** Clusters and workloads that played no part in tuning. */
  public static Map<String, Recipe> synthetic() {
    Map<String, Recipe> recipes = new LinkedHashMap<>();
    recipes.put("the example", Recipe.EXAMPLE);
    recipes.put("20 nodes", Recipe.of(20, 300, 2));
    recipes.put("500 nodes", Recipe.of(500, 3000, 3));
    recipes.put("80% share pods", Recipe.of(500, 3000, 4).withMix(0.1, 0.8, 0.01));
    recipes.put("no share pods", Recipe.of(500, 3000, 5).withMix(0.14, 0, 0.05));
    recipes.put("20% multi-GPU pods", Recipe.of(500, 3000, 6).withMix(0.14, 0.3, 0.2));
    recipes.put("30% CPU pods", Recipe.of(500, 3000, 7).withMix(0.3, 0.3, 0.02));
    recipes.put("50% CPU pods", Recipe.of(500, 3000, 8).withMix(0.5, 0.2, 0.02));
    recipes.put("30% name a model", Recipe.of(500, 3000, 9).withConstrained(0.3));
    recipes.put("every shape different", Recipe.of(200, 1000, 10).withDistinctShapes(true));
    return recipes;
  }

  public static Setup generated(Recipe recipe) {
    return Setup.of(Generator.cluster(recipe), Generator.workload(recipe));
  }

  private static double fillRow(String name, Setup settings) {
    Duel duel = Duel.of(settings);
    Duel.Gain allocated = duel.gain(Duel.ALLOCATED);
    Duel.Gain placed = duel.gain(Duel.PLACED);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %+.0f ± %.0f |%n",
        name,
        cells(allocated, "%.2f"),
        placed.mean(),
        placed.margin());
    return allocated.mean();
  }

  private static void queuedRow(String name, double load, Setup settings) {
    String queue = "max_duration=1h; stream.pods=100000; stream.warm_up=0.4";
    Duel duel = Duel.of(settings.inflation(load).replay(ReplayMode.QUEUED).set(queue));
    ToDoubleFunction<Result> wait = run -> run.find(WaitTables.FIGURES).waits().toReady().meanS();
    System.out.printf("| %s, load %s | %s |%n", name, load, cells(duel.gain(wait), "%.1f"));
  }

  private static String cells(Duel.Gain gain, String number) {
    String format = String.join(" | ", number, number, number.replace("%", "%+") + " ± " + number);
    return String.format(
        Locale.ROOT, format, gain.minWaste(), gain.fgd(), gain.mean(), gain.margin());
  }
}
