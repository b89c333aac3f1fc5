package org.gpusweep.study.plan;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.advice.MixTrial;
import org.gpusweep.engine.advice.MixTrial.Leftover;
import org.gpusweep.engine.advice.MixTrial.Tried;
import org.gpusweep.engine.advice.Planner;
import org.gpusweep.engine.advice.PodClass;
import org.gpusweep.engine.advice.Requirements;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.study.job.Grid;
import org.jspecify.annotations.Nullable;

/**
 * Plans for one policy and setting: it sets aside what no purchase can place, and searches for the
 * rest.
 */
public final class Buyer {
  /** More nodes of a type than this are tried only where the lower bound calls for them. */
  private static final int PLENTY = 1000;

  /**
   * By default, cheaper mixes are tried until their runs have had about this many pods and nodes.
   */
  private static final int USUAL_WORK = 400_000;

  private static final int LEAST_TRIALS = 50;

  private final Terms terms;
  private final List<Integer> runs;
  private final List<Settings> seeds;
  private final int needed;
  private final IntConsumer progress;
  private final Map<PodClass, Integer> excused = new HashMap<>();
  private final Map<PodClass, String> causes = new HashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private Shop shop;
  private int pods;

  /**
   * What all of a job's plans share.
   *
   * @param share of the seeds that must be satisfied
   * @param maxTrials of mixes that are cheaper than the first answer
   */
  public record Terms(
      Grid grid,
      Simulator simulator,
      TrialRunner runner,
      @Nullable Goal goal,
      double share,
      OptionalInt maxTrials) {}

  private Buyer(Terms terms, int firstRun, Shop shop, IntConsumer progress) {
    this.progress = progress;
    this.terms = terms;
    this.shop = shop;
    runs = IntStream.range(firstRun, firstRun + terms.grid().seedCount()).boxed().toList();
    seeds = runs.stream().map(run -> terms.grid().run(run).settings()).toList();
    needed = Planner.seedsNeeded(terms.share(), runs.size());
  }

  /** For this run of the grid, and those after it that differ in their seeds alone. */
  public static ShoppingList plan(Terms terms, int firstRun, Shop shop, IntConsumer progress) {
    return new Buyer(terms, firstRun, shop, progress).plan(true);
  }

  private ShoppingList plan(boolean mayExcuse) {
    Mixes mixes = mixes();
    List<Integer> least = mixes.least().orElse(null);
    if (least == null) {
      return none(
          Double.NaN,
          "the most nodes that may be bought do not make up a lack of " + mixes.unmet().words());
    }
    List<Integer> plenty =
        shop.mix(
            type ->
                Math.max(Math.min(pods, PLENTY), Math.min(2 * least.get(type), WhatIf.MAX_ADDED)));
    List<Integer> most = shop.mix(type -> Math.min(plenty.get(type), shop.most().get(type)));
    MixJudge judge =
        new MixJudge(
            terms.runner(),
            new MixTrial(shop.types(), terms.goal(), Map.copyOf(excused)),
            runs,
            needed,
            progress);
    MixSearch.Found found = new MixSearch(shop, mixes, judge).from(least, most, trials());
    if (found.mix() != null) {
      return list(
          found.mix(), shop.cost(least), Shop.cost(found.floor()), judge.explain(found.mix()));
    }
    List<Integer> unlimited = shop.mix(type -> shop.most().get(type) == 0 ? 0 : plenty.get(type));
    List<Tried> tried = judge.explain(unlimited);
    warnings.addAll(tried.get(0).warnings());
    if (tried.stream().filter(Tried::enough).count() >= needed) {
      return none(
          shop.cost(least),
          "more nodes would do, but "
              + (Double.isInfinite(found.floor()) ? "no mix" : "none that was tried")
              + " within the most that may be bought");
    }
    if (mayExcuse && excuse(tried)) {
      return plan(false);
    }
    Tried failed = tried.stream().filter(each -> !each.enough()).findFirst().orElseThrow();
    Goal goal = terms.goal();
    return none(
        shop.cost(least),
        "even with "
            + Collections.max(unlimited)
            + " nodes of each type, "
            + (goal == null
                ? "some pods stay unplaced"
                : goal.column()
                    + (Double.isNaN(failed.figure())
                        ? " has no value"
                        : " is " + Scalars.plain(Math.rint(failed.figure() * 10) / 10))));
  }

  /**
   * What the seeds require, of the pods that are not excused. It excuses those that are hopeless.
   */
  private Mixes mixes() {
    while (true) {
      Set<PodClass> before = Set.copyOf(excused.keySet());
      List<Requirements> all =
          seeds.parallelStream()
              .map(seed -> Requirements.of(terms.simulator(), seed, shop.types(), before))
              .toList();
      for (Requirements each : all) {
        pods = Math.max(pods, each.pods());
        each.hopeless()
            .forEach(
                (kind, cause) -> {
                  excused.put(kind, Integer.MAX_VALUE);
                  causes.putIfAbsent(kind, cause);
                });
        each.unusable()
            .forEach(
                (type, cause) ->
                    warnings.add(
                        "no node " + shop.types().get(type).name() + " is bought, as " + cause));
        shop =
            new Shop(
                shop.types(),
                shop.prices(),
                shop.mix(type -> each.unusable().containsKey(type) ? 0 : shop.most().get(type)));
      }
      if (excused.size() == before.size()) {
        return new Mixes(shop, all.stream().map(Requirements::covers).toList(), needed);
      }
    }
  }

  /**
   * As many pods of each class as stay unplaced with plenty of nodes. It says whether that is news.
   */
  private boolean excuse(List<Tried> withPlenty) {
    Map<PodClass, Integer> before = Map.copyOf(excused);
    for (Leftover left : withPlenty.stream().flatMap(each -> each.unplaced().stream()).toList()) {
      excused.merge(left.kind(), left.pods(), Math::max);
      causes.putIfAbsent(
          left.kind(),
          "this policy leaves them unplaced even with plenty of every type: " + left.reason());
    }
    return !excused.equals(before);
  }

  private int trials() {
    Cluster cluster = seeds.get(0).cluster();
    int size = 100 + pods + cluster.nodes().size() + cluster.residents().size();
    return terms
        .maxTrials()
        .orElse(Math.max(LEAST_TRIALS, USUAL_WORK / size / (runs.size() - needed + 1)));
  }

  private ShoppingList list(List<Integer> mix, double lowerBound, double floor, List<Tried> tried) {
    List<Tried> enough = tried.stream().filter(Tried::enough).toList();
    warnings.addAll(enough.get(0).warnings());
    Map<String, ShoppingList.Beyond> beyond = new LinkedHashMap<>();
    for (Leftover left :
        Collections.max(
                enough,
                Comparator.comparingInt(
                    each -> each.unplaced().stream().mapToInt(Leftover::pods).sum()))
            .unplaced()) {
      String cause = causes.getOrDefault(left.kind(), left.reason());
      beyond.merge(
          cause,
          new ShoppingList.Beyond(left.example(), left.pods(), left.gpus(), cause),
          (old, next) ->
              new ShoppingList.Beyond(
                  old.example(), old.pods() + next.pods(), old.gpus() + next.gpus(), cause));
    }
    double[] figures = enough.stream().mapToDouble(Tried::figure).sorted().toArray();
    boolean highest = terms.goal() == null || terms.goal().isCeiling();
    return new ShoppingList(
        shop,
        mix,
        lowerBound,
        floor,
        enough.size(),
        figures[highest ? figures.length - 1 : 0],
        beyond.values().stream().sorted(Comparator.comparingDouble(each -> -each.gpus())).toList(),
        "",
        List.copyOf(warnings));
  }

  private ShoppingList none(double lowerBound, String reason) {
    return new ShoppingList(
        shop,
        List.of(),
        lowerBound,
        Double.NaN,
        0,
        Double.NaN,
        List.of(),
        reason,
        List.copyOf(warnings));
  }
}
