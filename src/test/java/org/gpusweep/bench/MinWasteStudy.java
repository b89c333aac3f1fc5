package org.gpusweep.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.input.data.Generator;
import org.gpusweep.input.data.Recipe;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.TraceFormat;
import org.gpusweep.input.trace.TraceOptions;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Duel;
import org.gpusweep.testing.OpenbTrace;
import org.gpusweep.testing.Setup;

/** Prints the manual's tables of min-regret and min-waste against fgd and best-fit, as Markdown. */
public final class MinWasteStudy {
  private static final String COLUMNS =
      "fgd | best-fit | min-waste − fgd | min-regret − fgd | min-regret − best-fit";

  private MinWasteStudy() {}

  /** Takes the folder of the openb trace, and that of the held-out traces, which may be absent. */
  public static void main(String[] args) {
    OpenbTrace openb = new OpenbTrace(Path.of(args[0]));
    printFill("openb trace", traces(openb));
    printFill("Synthetic inputs", syntheticFills());
    printFill("Other settings", otherFills(openb));
    printQueued("Queued", queues(openb));

    Recipe scarceCpu = synthetic().get("50% CPU pods");
    printFill(
        "Scarce CPU", Map.of("50% CPU pods, inflation 0.6", generated(scarceCpu).inflation(0.6)));
    printQueued(
        "Scarce CPU", Map.of("50% CPU pods, load 0.55", queued(generated(scarceCpu), 0.55)));
    if (Files.isDirectory(Path.of(args[1]))) {
      printQueued("Held out", heldOut(Path.of(args[1])));
    }
  }

  public static Map<String, Setup> traces(OpenbTrace openb) {
    Map<String, Setup> rows = new LinkedHashMap<>();
    OpenbTrace.VARIANTS.forEach(variant -> rows.put(variant, openb.paper(variant)));
    return rows;
  }

  public static Map<String, Setup> syntheticFills() {
    Map<String, Setup> rows = new LinkedHashMap<>();
    synthetic().forEach((name, recipe) -> rows.put(name, generated(recipe).inflation(1.3)));
    return rows;
  }

  public static Map<String, Setup> otherFills(OpenbTrace openb) {
    Map<String, Setup> rows = new LinkedHashMap<>();
    for (String variant : List.of("default", "cpu250", "gpuspec33", "multigpu50")) {
      for (double inflation : new double[] {0.9, 1.0, 2.0}) {
        rows.put(variant + ", inflation " + inflation, openb.paper(variant).inflation(inflation));
      }
      rows.put(
          variant + ", CPU nodes too",
          Setup.of(openb.nodes("all"), openb.pods(variant)).inflation(1.3));
    }
    return rows;
  }

  public static Map<String, Setup> queues(OpenbTrace openb) {
    Map<String, Setup> rows = new LinkedHashMap<>();
    for (double load : new double[] {0.9, 0.95}) {
      for (String variant : List.of("default", "gpushare80", "gpuspec20")) {
        rows.put(variant + ", load " + load, queued(openb.paper(variant), load));
      }
      rows.put("synthetic example, load " + load, queued(generated(Recipe.EXAMPLE), load));
    }
    return rows;
  }

  private static Map<String, Setup> heldOut(Path folder) {
    Map<String, String> helios =
        Map.of(
            "name", "job_id",
            "num_gpu", "num_chips",
            "creation_time", "submit_time in us",
            "duration", "duration_s");
    Workload venus =
        jobs(folder.resolve("venus/jobs.csv"), helios, Map.of("tenant", List.of("vcvGl")));
    Map<String, Setup> rows = new LinkedHashMap<>();
    rows.put("Venus, as recorded", Setup.of(eightGpuNodes(20), venus).replay(ReplayMode.QUEUED));
    rows.put("Venus, load 0.9", queued(Setup.of(eightGpuNodes(20), venus), 0.9));
    for (String name : List.of("cluster03", "cluster04")) {
      Map<String, String> columns = Map.of("name", "job_id", "creation_time", "submission_time");
      Workload jobs = jobs(folder.resolve("elasticflow/" + name + ".csv"), columns, Map.of());
      rows.put(
          "ElasticFlow " + name + ", load 0.9", queued(Setup.of(eightGpuNodes(128), jobs), 0.9));
    }
    return rows;
  }

  private static Workload jobs(
      Path file, Map<String, String> columns, Map<String, List<String>> where) {
    return Traces.workload(Source.of(file), new TraceOptions(TraceFormat.OPENB, columns, where, 8));
  }

  private static Cluster eightGpuNodes(int count) {
    NodeType type = NodeType.of(96_000, 1L << 40, 8, "V100");
    return Cluster.of(IntStream.range(0, count).mapToObj(i -> Traces.node("n" + i, type)).toList());
  }

  public static Setup queued(Setup settings, double load) {
    return settings
        .inflation(load)
        .replay(ReplayMode.QUEUED)
        .set("max_duration=1h; stream.pods=100000; stream.warm_up=0.4");
  }

  /** The synthetic inputs, by the names of their rows. */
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

  private static void printFill(String title, Map<String, Setup> rows) {
    print("%n| %s | %s | Pods placed, min-regret − fgd |", title, COLUMNS);
    print("|---|--:|--:|--:|--:|--:|--:|");
    double waste = 0;
    double regret = 0;
    for (Map.Entry<String, Setup> row : rows.entrySet()) {
      Duel duel = Duel.of(row.getValue());
      print(
          "| %s | %s | %s |",
          row.getKey(),
          cells(duel, Duel.ALLOCATED),
          cell(duel.gain("min-regret", "fgd", Duel.PLACED), "%+.0f ± %.0f"));
      waste += duel.gain("min-waste", "fgd", Duel.ALLOCATED).mean() / rows.size();
      regret += duel.gain("min-regret", "fgd", Duel.ALLOCATED).mean() / rows.size();
    }
    if (rows.size() > 1) {
      print("| mean | | | %+.2f | %+.2f | | |", waste, regret);
    }
  }

  private static void printQueued(String title, Map<String, Setup> rows) {
    print("%n| %s | %s | min-regret / fgd |", title, COLUMNS);
    print("|---|--:|--:|--:|--:|--:|--:|");
    DoubleSummaryStatistics logs = new DoubleSummaryStatistics();
    for (Map.Entry<String, Setup> row : rows.entrySet()) {
      Duel duel = Duel.of(row.getValue());
      double ratio = duel.mean("min-regret", Duel.WAIT) / duel.mean("fgd", Duel.WAIT);
      print("| %s | %s | %.2f |", row.getKey(), cells(duel, Duel.WAIT), ratio);
      // One ratio near 0 would decide the mean alone.
      if (ratio >= 0.01) {
        logs.accept(Math.log(ratio));
      }
    }
    if (rows.size() > 1) {
      print(
          "| geometric mean of %d | | | | | | %.2f |",
          logs.getCount(), Math.exp(logs.getAverage()));
    }
  }

  private static String cells(Duel duel, ToDoubleFunction<Result> measure) {
    String gain = "%+.2f ± %.2f";
    return String.format(
        Locale.ROOT,
        "%.2f | %.2f | %s | %s | %s",
        duel.mean("fgd", measure),
        duel.mean("best-fit", measure),
        cell(duel.gain("min-waste", "fgd", measure), gain),
        cell(duel.gain("min-regret", "fgd", measure), gain),
        cell(duel.gain("min-regret", "best-fit", measure), gain));
  }

  private static String cell(Duel.Gain gain, String format) {
    return String.format(Locale.ROOT, format, gain.mean(), gain.margin());
  }

  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
