package org.gpusweep.study.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.gpusweep.cli.Cli;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TradeOffsTest {
  @TempDir Path folder;

  @Test
  void theUnbeatenAreThoseThatNoOtherBeatsOnBoth() {
    for (long seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<Frontier.Point> points = new ArrayList<>();
      for (int i = 0; i < 12; i++) {
        Map<String, Integer> figures =
            Map.of(
                "cost",
                random.nextInt(6),
                "wait_p95_s",
                random.nextInt(6),
                "pods_unplaced",
                i / 10);
        SeedFigures runs = new SeedFigures(List.copyOf(figures.keySet()));
        runs.add(1, Double.NaN, figures::get);
        points.add(new Frontier.Point("p" + i, "", runs));
      }
      Frontier frontier = new Frontier("", points, Measures.of("wait_p95_s"), null);
      List<Frontier.Point> serving = points.subList(0, 10);

      assertThat(frontier.unbeaten())
          .containsExactlyInAnyOrderElementsOf(
              serving.stream()
                  .filter(
                      own ->
                          serving.stream()
                              .noneMatch(
                                  other ->
                                      other.cost <= own.cost
                                          && other.value <= own.value
                                          && other.cost + other.value < own.cost + own.value))
                  .toList());
    }
  }

  @Test
  void eachDemandHasItsOwnAnswerAndNoSettingWinsByStartingFewerPods() throws IOException {
    // Two jobs of an hour, each on a node at 10 an hour that boots in a minute and idles for ten.
    Path groups =
        Files.writeString(folder.resolve("groups.csv"), "sn,count,gpu,price_per_hour\nn,0,8,10\n");
    Path pods =
        Files.writeString(
            folder.resolve("pods.csv"), "name,num_gpu,duration\na,8,3600\nb,8,3600\n");
    Path out = folder.resolve("out");
    Finished run =
        Cli.run(
            "run",
            "--replay=queued",
            "--cluster",
            groups,
            "--workload",
            pods,
            "--out",
            out,
            "--max-duration=30m,1h",
            "--set=autoscale.catalog=" + groups,
            "--set=autoscale.boot_time=60",
            "--set=autoscale.max_nodes=0,1,2",
            "--goal=wait_p95_s <= 2000");

    assertThat(run.out().replace('\n', ' '))
        .contains(
            "Max duration 30m: The cheapest setting that meets wait_p95_s <= 2000 on every seed is autoscale max nodes 1: the nodes cost 11.83",
            "Max duration 1h: The cheapest setting that meets wait_p95_s <= 2000 on every seed is autoscale max nodes 2: the nodes cost 23.67");
    assertThat(Cli.run("report", out, "--goal=wait_p95_s < 5").out())
        .contains("No setting meets wait_p95_s < 5");
    assertThat(Cli.run("report", out, "--goal=cost < 22").out())
        .contains("The quickest setting that meets cost < 22");
    assertThat(
            Cli.run(
                    "report",
                    out,
                    "--goal=none",
                    "--rank-by=cost",
                    "--compare=autoscale.max_nodes",
                    "--baseline=2")
                .out())
        .doesNotContain("meets", "nodes 0 does best");
    assertThat(Cli.run("run", "--goal=wait_p95_s < 5", "--dry-run").err())
        .contains("--goal needs replay: queued");
  }
}
