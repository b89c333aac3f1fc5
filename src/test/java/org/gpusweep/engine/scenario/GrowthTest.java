package org.gpusweep.engine.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.gpusweep.engine.features.jobs.JobFigures;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.SideStream;
import org.gpusweep.model.Workload;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrowthTest {
  private static final Cluster CLUSTER =
      Cluster.of(List.of(Node.of("n", NodeType.of(64_000, 1L << 40, 8, "A"))));

  @Test
  void eachModelsDemandGrowsByTheShareAndByLessThanOneSmallPodMore() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = SideStream.of(seed, "growth-test");
      List<Pod> pods =
          IntStream.range(0, 1 + random.nextInt(40))
              .mapToObj(
                  i ->
                      Pod.of(
                          "p" + i,
                          PodShape.builder(1000, 0)
                              .gpus(1 << random.nextInt(4), 1000)
                              .gpuSpec(random.nextBoolean() ? "A" : "B")
                              .build()))
              .toList();
      int percent = 1 + random.nextInt(250);
      Setup setup = Setup.of(CLUSTER, Workload.of(pods)).set("growth=" + percent + "%");
      List<Pod> grown = Growth.apply(setup.seed(1).build(), pods, pods);
      assertThat(grown)
          .startsWith(pods.toArray(Pod[]::new))
          .containsExactlyInAnyOrderElementsOf(Growth.apply(setup.seed(2).build(), pods, pods));
      for (String model : List.of("A", "B")) {
        Predicate<Pod> its = pod -> pod.shape().gpuSpec().equals(model);
        long wanted =
            Inflation.demandOf(pods.stream().filter(its).toList()) * (100 + percent) / 100;
        int smallest =
            pods.stream().filter(its).mapToInt(pod -> pod.shape().demandMilli()).min().orElse(1);
        assertThat(Inflation.demandOf(grown.stream().filter(its).toList()))
            .isBetween(wanted, wanted + smallest - 1);
      }
    }
  }

  @Test
  void inAQueuedReplayJobsComeThatMuchFaster() {
    List<Pod> pods =
        IntStream.range(0, 5)
            .mapToObj(
                i ->
                    new Pod(
                        "p" + i,
                        PodShape.of(1000, 0, 8, 1000),
                        PodSpec.PLAIN,
                        new PodTimes(90_000L * i, PodTimes.UNKNOWN, PodTimes.UNKNOWN, 80_000),
                        Pin.NONE))
            .toList();
    Settings settings =
        Setup.of(CLUSTER, Workload.of(pods)).set("replay=queued; growth=50%").build();
    // They come every 60 s and take 80, so they wait 0, 20, 40, 60 and 80 s.
    assertThat(
            new Simulator(Registry.builtIn())
                .run(settings, Set.of())
                .find(JobFigures.FIGURES)
                .waits()
                .meanS())
        .isEqualTo(40);
  }

  @Test
  void itIsAnAxisThatAResolvedJobGivesAgain(@TempDir Path folder) throws IOException {
    Grid grid =
        JobSpec.exampleRun()
            .with("inflation", "none")
            .with("growth", "0%,0.4,150 %")
            .grid(Registry.builtIn());
    Grid again =
        JobSpec.read(Files.writeString(folder.resolve("job.yaml"), grid.resolvedJob()).toString())
            .grid(Registry.builtIn());
    assertThat(IntStream.range(0, again.size()).mapToObj(run -> again.run(run).cell("growth")))
        .containsExactly(0.0, 0.4, 1.5);
  }
}
