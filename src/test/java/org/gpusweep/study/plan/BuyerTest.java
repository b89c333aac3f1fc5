package org.gpusweep.study.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.Cover;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.jobs.JobFigures;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Node;
import org.gpusweep.model.Prices;
import org.gpusweep.model.SideStream;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuyerTest {
  private static final int CASES = Integer.getInteger("catalogs", 120);
  private static final List<String> POLICIES =
      List.of("fgd", "best-fit", "kube-default", "gpu-clustering", "random");
  private static final List<String> MODELS = List.of("A", "B");

  private final Simulator simulator = new Simulator(Registry.builtIn());

  @TempDir Path folder;

  @Test
  void theListCostsWhatTheCheapestOfAllMixesDoes() throws IOException {
    Map<String, Integer> seen = new TreeMap<>();
    for (int index = 0; index < CASES; index++) {
      Random random = SideStream.of(index, "catalog");
      Goal goal =
          index % 6 == 5 ? Goal.parse("job_wait_mean_s <= " + (1 + random.nextInt(60))) : null;
      Grid grid = grid(random, goal != null);
      Shop shop = shop(random);
      int needed = 1 + random.nextInt(grid.size());
      Buyer.Terms terms =
          new Buyer.Terms(
              grid,
              simulator,
              new TrialRunner.Local(grid, simulator),
              goal,
              (double) needed / grid.size(),
              OptionalInt.empty());

      ShoppingList list = Buyer.plan(terms, 0, shop, tried -> {});

      Predicate<List<Integer>> works =
          mix ->
              IntStream.range(0, grid.size())
                      .filter(run -> works(grid.run(run).settings(), shop, mix, goal))
                      .count()
                  >= needed;
      Optional<List<Integer>> best =
          allMixes(shop).stream()
              .sorted(Comparator.comparingDouble(shop::cost))
              .filter(works)
              .findFirst();
      String about = "case " + index + ": " + list;
      assertThat(list.exists() && list.beyond().isEmpty()).as(about).isEqualTo(best.isPresent());
      if (best.isPresent()) {
        assertThat(list.cost())
            .as(about)
            .isEqualTo(shop.cost(best.get()))
            .isGreaterThanOrEqualTo(list.lowerBound());
        assertThat(works.test(list.mix()) && allMixes(shop).contains(list.mix()))
            .as(about)
            .isTrue();
        assertThat(list.isCheapest()).as(about).isTrue();
      }
      String kind =
          best.isEmpty()
              ? list.exists() ? "partly" : "none"
              : goal != null
                  ? "goal"
                  : list.cost() > list.lowerBound()
                      ? "above the bound"
                      : list.mix().stream().filter(count -> count > 0).count() > 1
                          ? "mixed"
                          : "plain";
      seen.merge(kind, 1, Integer::sum);
    }
    System.out.println(CASES + " catalogs: " + seen);
    assertThat(seen).containsKeys("partly", "none", "goal", "above the bound", "mixed");
  }

  /** By plain simulation. */
  private boolean works(Settings settings, Shop shop, List<Integer> mix, Goal goal) {
    List<Node> bought =
        IntStream.range(0, mix.size())
            .boxed()
            .flatMap(type -> Collections.nCopies(mix.get(type), shop.types().get(type)).stream())
            .toList();
    Result result = simulator.run(settings.with(WhatIf.BOUGHT, bought), Set.of());
    return Totals.of(result).podsUnplaced() == 0
        && (goal == null || result.find(JobFigures.FIGURES).waits().meanS() <= goal.bound());
  }

  private static List<List<Integer>> allMixes(Shop shop) {
    List<List<Integer>> all = List.of(List.of());
    for (int most : shop.most()) {
      all =
          all.stream()
              .flatMap(
                  start ->
                      IntStream.rangeClosed(0, most)
                          .mapToObj(
                              count -> Stream.concat(start.stream(), Stream.of(count)).toList()))
              .toList();
    }
    return all;
  }

  private Grid grid(Random random, boolean queued) throws IOException {
    StringBuilder pods =
        new StringBuilder(
            "name,cpu_milli,num_gpu,gpu_milli,gpu_spec,creation_time,deletion_time\n");
    for (int i = 6 + random.nextInt(10); i > 0; i--) {
      int gpus = new int[] {0, 1, 1, 1, 2, 3, 4}[random.nextInt(7)];
      int milli =
          gpus == 1 && random.nextBoolean() ? 100 * (1 + random.nextInt(9)) : gpus == 0 ? 0 : 1000;
      String model = gpus > 0 && random.nextInt(4) == 0 ? MODELS.get(random.nextInt(2)) : "";
      pods.append(
          "p%s,%s,%s,%s,%s,%s,%s\n"
              .formatted(
                  i,
                  1000 * (1 + random.nextInt(12)),
                  gpus,
                  milli,
                  model,
                  i,
                  i + 1 + random.nextInt(200)));
    }
    Files.writeString(folder.resolve("pods.csv"), pods);
    Files.writeString(folder.resolve("nodes.csv"), "sn,cpu_milli,gpu,model\nold,16000,4,A\n");
    Map<String, String> job =
        Map.of(
            "cluster",
            "nodes.csv",
            "workload",
            "pods.csv",
            "policy",
            POLICIES.get(random.nextInt(POLICIES.size())),
            "seed",
            "1.." + (1 + random.nextInt(3)),
            "order",
            queued ? "given" : "shuffled",
            "replay",
            queued ? "queued" : "fill");
    return JobSpec.of(job, Source.of(folder), "job").grid(Registry.builtIn());
  }

  private Shop shop(Random random) throws IOException {
    StringBuilder rows = new StringBuilder("sn,cpu_milli,gpu,model,price_per_hour,max\n");
    for (int type = 2 + random.nextInt(2); type > 0; type--) {
      int gpus = new int[] {0, 2, 4, 8}[random.nextInt(4)];
      rows.append(
          "t%s,%s,%s,%s,%s,%s\n"
              .formatted(
                  type,
                  16_000 << random.nextInt(3),
                  gpus,
                  gpus == 0 ? "" : MODELS.get(type % 2),
                  (100 * gpus + random.nextInt(300)) / 100.0,
                  1 + random.nextInt(5)));
    }
    Source file = Source.of(Files.writeString(folder.resolve("catalog.csv"), rows));
    return Shop.of(Traces.catalog(file).nodes(), Prices.NONE, 1000);
  }

  @Test
  void theSolversBoundIsTheCheapestMixThatMakesUpEveryLack() throws IOException {
    int solved = 0;
    for (int index = 0; index < 3 * CASES; index++) {
      Random random = SideStream.of(index, "covers");
      Shop shop = shop(random);
      List<Cover> covers = new ArrayList<>();
      for (long unit : List.of(1L, 1000L, 1L << 37)) {
        long lacking =
            unit * (1 + random.nextInt(14)) + random.nextInt(2) * Math.max(1, unit >> 17);
        covers.add(
            new Cover(
                lacking,
                shop.most().stream()
                    .map(most -> Math.min(lacking, unit * random.nextInt(9)))
                    .toList(),
                ""));
      }
      Optional<Double> cheapest =
          allMixes(shop).stream()
              .filter(
                  mix ->
                      covers.stream()
                          .allMatch(
                              cover ->
                                  IntStream.range(0, mix.size())
                                          .mapToLong(type -> mix.get(type) * cover.each().get(type))
                                          .sum()
                                      >= cover.lacking()))
              .map(shop::cost)
              .min(Comparator.naturalOrder());
      assertThat(new Mixes(shop, List.of(covers), 1).least().map(shop::cost))
          .as("case %d", index)
          .isEqualTo(cheapest);
      solved += cheapest.isPresent() ? 1 : 0;
    }
    assertThat(solved).isGreaterThan(CASES);
  }
}
