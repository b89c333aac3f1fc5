package org.gpusweep.cli;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.gpusweep.engine.core.GpuAccount;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.idle.IdleGpus;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.phases.PhaseTables;
import org.gpusweep.engine.features.preemption.Casualties;
import org.gpusweep.engine.features.preemption.Preemption;
import org.gpusweep.engine.features.waits.WaitTables;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.study.job.GridRun;

/** One run's result for people to read. */
final class RunText {
  private static final int MAX_SHAPES = 10;

  private RunText() {}

  /**
   * Prints the totals, the phases and the unplaced pods.
   *
   * @param ofJob false for a run of simon's files, whose users expect the phases and cannot give
   *     those files to {@code explain}
   */
  static void print(GridRun run, Result result, PrintWriter out, boolean ofJob) {
    Settings settings = run.settings();
    Outcome outcome = Totals.of(result);
    TextTable head = new TextTable("", "");
    head.row("Cluster", run.cell("cluster") + ": " + cluster(settings));
    head.row(
        "Workload", run.cell("workload") + ": " + count(settings.workload().pods().size(), "pod"));
    head.row("Policy", run.cell("policy"));
    head.row("Settings", settings(run));
    head.row("", "");
    head.row(
        "Pods",
        format(
            "%,d arrived, %,d placed, %,d unplaced",
            outcome.podsArrived(), outcome.podsPlaced(), outcome.podsUnplaced()));
    for (Casualties victims : result.rows(Preemption.FIGURES)) {
      if (victims.preempted() > 0) {
        head.row(
            "Preempted",
            count(victims.preempted(), "pod") + format(", %,d of them lost", victims.lost()));
      }
    }
    boolean queued = result.find(WaitTables.FIGURES) != null;
    if (!queued) {
      allocation(result, head);
    }
    head.print(out);
    if (queued) {
      out.println();
      QueuedText.summary(result).forEach(out::println);
    }
    List<String> spending = ofJob ? SpendingText.lines(result) : List.of();
    if (!spending.isEmpty()) {
      out.println();
      spending.forEach(line -> StandingsText.printWrapped(line, out));
    }
    if (!ofJob || PhaseText.addsAnything(result)) {
      out.println();
      PhaseText.print(result, out);
    }
    unplaced(outcome.unplaced(), out);
    if (ofJob && !outcome.unplaced().isEmpty()) {
      String first = Console.oneLine(outcome.unplaced().get(0).fullName());
      out.println();
      out.println("To see why, give the same arguments to: gpusweep explain " + first);
    }
  }

  private static String cluster(Settings settings) {
    List<Node> nodes = settings.cluster().nodes();
    long gpus = settings.cluster().capacityMilli() / PodShape.WHOLE_GPU;
    long residents =
        settings.cluster().residents().stream()
            .filter(settings.get(ScenarioKeys.RESIDENTS)::includes)
            .count();
    int added = WhatIf.of(settings).addedCount();
    int removed = nodes.size() - WhatIf.of(settings).keptOf(nodes).size();
    return (count(nodes.size(), "node") + ", " + count(gpus, "GPU"))
        + (residents == 0 ? "" : ", " + count(residents, "bound pod"))
        + (added == 0 ? "" : "; " + count(added, "node") + " added")
        + (removed == 0 ? "" : "; " + count(removed, "node") + " removed");
  }

  private static String settings(GridRun run) {
    List<String> words = new ArrayList<>();
    for (String column : List.of("inflation", "seed", "order", "replay")) {
      if (run.cell(column) != null) {
        words.add(column + " " + run.cell(column));
      }
    }
    return String.join(", ", words);
  }

  private static void allocation(Result result, TextTable table) {
    Outcome outcome = Totals.of(result);
    table.row(
        "Allocated",
        format(
            "%.2f%% of the GPUs: %s of %s, and %s CPU cores",
            outcome.allocatedPct(),
            units(outcome.allocatedMilli()),
            units(outcome.capacityMilli()),
            units(outcome.cpuAllocatedMilli())));
    GpuAccount account = result.find(IdleGpus.FIGURES);
    if (account != null) {
      String causes = account.unusableMilli() == 0 ? "" : ": " + StatusText.causes(account);
      table.row(
          "Idle",
          units(account.usableMilli())
              + " GPUs are usable and "
              + units(account.unusableMilli())
              + " are not"
              + causes);
      table.row("", "  counted as 'gpusweep status' does, after this run has placed its pods");
    }
    table.row(
        "Fragmented",
        format(
            "%.2f%% of the GPUs: %s of the %s that are idle",
            outcome.fragmentedPct(),
            units(outcome.fragmentedMilli()),
            units(outcome.capacityMilli() - outcome.allocatedMilli())));
    FragmentationClasses lost = result.rows(PhaseTables.PHASES).get(0).classes();
    Map<String, Double> causes = new LinkedHashMap<>();
    causes.put("in pieces too small for a typical pod", lost.q2LackGpu());
    causes.put("on nodes with too little CPU left", lost.q4LackCpu());
    causes.put("in small pieces and with too little CPU", lost.q1LackBoth());
    causes.put("of a model that a typical pod does not accept", lost.noAccess());
    causes.put("of no use to pods that need no GPU", lost.xlSatisfied() + lost.xrLackCpu());
    causes.forEach(
        (cause, milli) -> {
          if (milli >= 5) {
            table.row("", "  " + units(milli) + " " + cause);
          }
        });
    if (account != null && outcome.fragmentedMilli() >= 5) {
      table.row(
          "", "Fragmented is what one pod drawn at random could not use, on average. A GPU is");
      table.row("", "unusable only if none of the pods can use it, so the two differ.");
    }
  }

  /** The shapes that would have taken the most GPUs first. */
  private static void unplaced(List<Pod> pods, PrintWriter out) {
    if (pods.isEmpty()) {
      return;
    }
    Map<PodShape, Long> counts = new LinkedHashMap<>();
    pods.forEach(pod -> counts.merge(pod.shape(), 1L, Long::sum));
    List<Map.Entry<PodShape, Long>> shapes = new ArrayList<>(counts.entrySet());
    shapes.sort(
        Comparator.comparingLong(
                (Map.Entry<PodShape, Long> each) -> each.getValue() * each.getKey().demandMilli())
            .thenComparingLong(Map.Entry::getValue)
            .reversed());
    TextTable table =
        new TextTable("Unplaced", "GPUs each", "CPU cores", "Memory GiB", "GPU models");
    for (Map.Entry<PodShape, Long> each : shapes.subList(0, Math.min(MAX_SHAPES, shapes.size()))) {
      PodShape shape = each.getKey();
      table.row(
          format("%,d", each.getValue()),
          exact(shape.physicalGpus()),
          exact(shape.cpuMilli() / 1000.0),
          exact(shape.memoryBytes() / (double) (1L << 30)),
          shape.gpuCount() == 0 ? "" : shape.gpuSpec().isEmpty() ? "any" : shape.gpuSpec());
    }
    out.println();
    table.print(out);
    if (shapes.size() > MAX_SHAPES) {
      out.println("and " + count(shapes.size() - MAX_SHAPES, "more shape"));
    }
  }

  static String count(long number, String noun) {
    return format("%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  static String units(long milli) {
    return units((double) milli);
  }

  static String units(double milli) {
    return format("%,.2f", milli / 1000).replaceFirst("\\.?0{1,2}$", "");
  }

  private static String exact(double number) {
    return BigDecimal.valueOf(number)
        .setScale(3, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  /** The first few, and how many more there are. */
  static String some(List<String> names, int most) {
    String first = String.join(", ", names.subList(0, Math.min(most, names.size())));
    return names.size() > most ? first + " and " + (names.size() - most) + " more" : first;
  }
}
