package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.engine.queue.Runs.FOR_EVER;
import static org.gpusweep.engine.queue.Runs.inGang;
import static org.gpusweep.engine.queue.Runs.nodes;
import static org.gpusweep.engine.queue.Runs.pod;
import static org.gpusweep.engine.queue.Runs.rule;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.settings;
import static org.gpusweep.engine.queue.Runs.stages;
import static org.gpusweep.engine.queue.Runs.waits;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.failures.NodeFailures;
import org.gpusweep.engine.features.jobs.JobFigures;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.waits.PodStages;
import org.gpusweep.engine.features.work.Checkpoints;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Outages;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Results;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DisciplinesTest {
  @ParameterizedTest
  @ValueSource(strings = {"sjf", "backfill", "srtf", "las"})
  void eachBindsAsAFullScanDoes(String rule) {
    int unlikeFifo = 0;
    for (long seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      List<Pod> pods =
          RandomRuns.pods(random, seed % 3 > 0, false).stream()
              .map(pod -> plain(pod, random))
              .toList();
      Cluster cluster =
          Cluster.of(
              RandomInputs.cluster(random, 2 + random.nextInt(5)).nodes().stream()
                  .map(
                      node ->
                          Node.of(
                              node.name(),
                              NodeType.of(
                                  node.type().cpuMilli(),
                                  node.type().memoryBytes(),
                                  node.type().gpuCount(),
                                  "T4")))
                  .toList());
      Setup setup =
          settings(cluster, rule(rule) + FullScanQueue.LAS + "restart_time=" + 7 * (seed % 2), pods)
              .set("checkpoint_interval=" + (seed % 4 == 3 ? "15" : "none"))
              .policy(Policy.of(RandomRuns.POLICIES.get((int) seed % 5)))
              .seed(seed);
      if (seed % 5 == 0) {
        Outages outages =
            new Outages(
                List.of(new Outages.Outage(cluster.nodes().get(0).name(), 100_000, 400_000)),
                List.of());
        setup.set(NodeFailures.TRACE, Setup.input("outages", outages));
      }
      Result result = FullScanQueue.assertSameBindings(setup);
      unlikeFifo +=
          Runs.meanWait(result) == Runs.meanWait(run(setup.set(Runs.FIFO), Set.of())) ? 0 : 1;
    }
    assertThat(unlikeFifo).isGreaterThan(50);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sjf", "backfill", "srtf", "las"})
  void everyPodEndsOrIsReportedWithPoolsStagesAndFailures(String rule) {
    for (long seed = 0; seed < 40; seed++) {
      Setup setup =
          RandomRuns.anything(seed, seed % 2 == 0)
              .set(rule(rule) + FullScanQueue.LAS + "restart_time=3")
              .set(rule.equals("backfill") ? "" : "pool.min_idle=0")
              .set(seed % 3 == 0 ? "failures.every=exponential(900); failures.repair=30" : "");
      Result result = run(setup);

      assertThat(stages(result).stream().filter(pod -> pod.leftMs() >= 0).count())
          .as("seed %d", seed)
          .isEqualTo(Totals.of(result).podsPlaced());
      assertThat(Results.cells(result))
          .isEqualTo(
              Results.cells(
                  new Simulator(Registry.builtIn(), Engine.PLAIN)
                      .run(setup.build(), Set.of("stages", "placements"))));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"srtf", "las"})
  void onSeveralModelsNoGangIsSuspendedOverAndOverAtOneInstant(String rule) {
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < 9; i++) {
      nodes.add(Node.of("n" + i, NodeType.of(64_000, 1L << 40, 4 << i % 3, "model-" + i % 3)));
    }
    for (long seed = 0; seed < 10; seed++) {
      Random random = new Random(seed);
      List<Pod> pods = new ArrayList<>();
      for (int job = 0; job < 60; job++) {
        int members = 1 + random.nextInt(4);
        Pod member = pod("", 1 << random.nextInt(4), 20 * job, 100 + random.nextInt(900));
        for (int i = 0; i < members; i++) {
          Pod named =
              new Pod(job + "-" + i, member.shape(), member.spec(), member.times(), Pin.NONE);
          pods.add(inGang(named, "g" + job, members));
        }
      }
      Result result = run(settings(Cluster.of(nodes), rule(rule), pods));
      assertThat(Totals.of(result).podsUnplaced()).as("seed %d", seed).isZero();
    }
  }

  @Test
  void backfillLetsInOnlyWhatCannotDelayTheHead() {
    Pod[] pods = {
      pod("a", 4, 0, 100), pod("head", 8, 1, 10), pod("short", 4, 2, 50), pod("long", 4, 60, 1000)
    };

    assertThat(waits(run(nodes(8), rule("backfill"), pods))).containsExactly(0, 99, 0, 50);
    assertThat(waits(run(nodes(8), rule("backfill"), pods[0], pods[1], limited(pods[2], 99))))
        .containsExactly(0, 99, 108);
    assertThat(waits(run(nodes(8), rule("backfill"), limited(pods[0], 2000), pods[1], pods[3])))
        .containsExactly(0, 1059, 0);
  }

  @Test
  void backfillUsesWhatTheHeadLeavesOfASharedGpu() {
    Pod[] pods = {
      share("a", 500, 0, 100),
      share("head", 700, 1, 10),
      share("big", 400, 2, 1000),
      share("small", 300, 3, 1000)
    };

    assertThat(waits(run(nodes(1), rule("backfill"), pods))).containsExactly(0, 99, 108, 0);
  }

  @Test
  void aLongJobGoesAroundTheNodeThatIsReserved() {
    Pod[] pods = {
      pod("a", 7, 0, 100), pod("b", 5, 1, 500), pod("head", 8, 2, 10), pod("long", 1, 3, 1000)
    };

    Result result =
        run(settings(nodes(8, 8), rule("backfill"), List.of(pods)).policy(Policy.of("best-fit")));

    assertThat(waits(result)).containsExactly(0, 0, 98, 0);
  }

  @Test
  void srtfSuspendsAWholeGangWhichKeepsItsWorkAndPaysForItsRestart() {
    Result result =
        run(
            nodes(1, 1),
            "queue=srtf; restart_time=5",
            inGang(pod("g0", 1, 0, 100), "g", 0),
            inGang(pod("g1", 1, 0, 100), "g", 0),
            pod("quick", 1, 30, 10));

    assertThat(stages(result))
        .extracting(PodStages::leftMs)
        .containsExactly(115_000L, 115_000L, 40_000L);
    assertThat(result.find(JobFigures.FIGURES).preemptions()).isOne();
    assertThat(result.find(Checkpoints.FIGURES))
        .isEqualTo(new Checkpoints.GpuHours(210 / 3600.0, 0, 10 / 3600.0, 0));
  }

  @Test
  void lasDecidesOnceARoundAndDemotesAJobThatHasHadItsShare() {
    Result result =
        run(
            nodes(2),
            "queue=las; las.threshold=100; las.round=20",
            pod("a", 2, 0, 200),
            pod("b", 2, 5, 10));

    // a has had 100 GPU-seconds at 50, yields at 60, and is back in the round at 80.
    assertThat(stages(result)).extracting(PodStages::leftMs).containsExactly(220_000L, 70_000L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"srtf", "las"})
  void nobodyIsSuspendedForAJobThatCannotStartAnyway(String rule) {
    Pod hog =
        new Pod(
            "hog",
            PodShape.of(60_000, 1, 0, 0),
            PodSpec.PLAIN,
            pod("hog", 0, 0, 100_000).times(),
            Pin.NONE);
    Pod hungry =
        new Pod(
            "hungry",
            PodShape.of(10_000, 1, 8, 1000),
            PodSpec.PLAIN,
            pod("hungry", 8, 10, 90).times(),
            Pin.NONE);
    Pod[] scattered = {
      pod("a", 5, 0, FOR_EVER),
      pod("b", 5, 0, FOR_EVER),
      pod("long", 3, 0, 20_000),
      pod("wide", 4, 10, 90)
    };

    assertThat(
            run(nodes(8), rule(rule), hog, pod("long", 8, 0, 5000), hungry)
                .find(JobFigures.FIGURES)
                .preemptions())
        .isZero();
    assertThat(run(nodes(8, 8), rule(rule), scattered).find(JobFigures.FIGURES).preemptions())
        .isZero();
  }

  @Test
  void aGangsLastMemberDoesNotDisplaceItsOwnGang() {
    Pod[] pods =
        IntStream.range(0, 3)
            .mapToObj(i -> inGang(pod("g" + i, 8, 0, 3600), "g", 2))
            .toArray(Pod[]::new);

    assertThat(stages(run(nodes(8, 8), "queue=las; restart_time=60", pods)))
        .extracting(PodStages::leftMs)
        .containsExactly(3_600_000L, 3_600_000L, 7_200_000L);
  }

  @Test
  void aJobThatNewcomersSuspendAgainAndAgainFinishesOnceTheyStop() {
    List<Pod> pods = new ArrayList<>(List.of(pod("long", 1, 0, 1000)));
    IntStream.range(1, 1200).forEach(i -> pods.add(pod("p" + i, 1, 20L * i, 10)));

    assertThat(Totals.of(run(settings(nodes(1), "queue=srtf; restart_time=60", pods))).unplaced())
        .isEmpty();
  }

  @Test
  void whatADisciplineCannotTakeIntoAccountIsRefusedOrWarnedOf() {
    Pod[] pods = {pod("a", 4, 0, 100), pod("head", 8, 1, 10), pod("short", 4, 2, 50)};

    assertThatThrownBy(() -> run(nodes(8), "queue=sjf; pool.min_idle=1", pods))
        .hasMessageContaining("pool.min_idle needs queue");
    assertThat(run(nodes(8), "queue=backfill; startup.start_time=5", pods).warnings())
        .singleElement()
        .asString()
        .contains("no time for start-up");
  }

  @Test
  void noJobIsSuspendedForOneThatCannotUseItsGpusOrForEver() {
    Cluster mixed =
        Cluster.of(
            List.of(
                Node.of("a", NodeType.of(64_000, 1L << 40, 1, "A100")), nodes(1).nodes().get(0)));

    Result result =
        run(
            mixed,
            rule("srtf"),
            on("A100", pod("longest", 1, 0, 900)),
            on("T4", pod("long", 1, 1, 500)),
            on("T4", pod("quick", 1, 2, 10)));

    assertThat(stages(result))
        .extracting(PodStages::leftMs)
        .containsExactly(900_000L, 511_000L, 12_000L);
    assertThat(
            waits(run(nodes(1), rule("las"), pod("stays", 1, 0, FOR_EVER), pod("late", 1, 1, 10))))
        .containsExactly(0, -1);
  }

  /**
   * Every pod asks for some CPU and takes any model, and some have limits, a few of them too low.
   */
  private static Pod plain(Pod pod, Random random) {
    PodShape was = pod.shape();
    PodShape shape =
        PodShape.of(
            Math.max(100, was.cpuMilli()), was.memoryBytes(), was.gpuCount(), was.gpuMilli());
    Pod changed = new Pod(pod.name(), shape, pod.spec(), pod.times(), pod.pin());
    return random.nextBoolean()
        ? changed
        : limited(changed, pod.times().durationMs() / 1000 * random.nextInt(6) / 2);
  }

  private static Pod limited(Pod pod, long limitS) {
    PodTimes times = pod.times();
    return new Pod(
        pod.name(),
        pod.shape(),
        pod.spec(),
        new PodTimes(
            times.creationMs(),
            times.scheduledMs(),
            times.deletionMs(),
            times.durationMs(),
            1000 * limitS,
            false),
        pod.pin());
  }

  private static Pod share(String name, int milli, long createdS, long durationS) {
    return new Pod(
        name,
        PodShape.of(1, 1, 1, milli),
        PodSpec.PLAIN,
        pod(name, 1, createdS, durationS).times(),
        Pin.NONE);
  }

  private static Pod on(String model, Pod pod) {
    return new Pod(
        pod.name(),
        pod.shape().toBuilder().gpuSpec(model).build(),
        pod.spec(),
        pod.times(),
        pod.pin());
  }
}
