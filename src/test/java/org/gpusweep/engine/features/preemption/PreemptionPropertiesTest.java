package org.gpusweep.engine.features.preemption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Draws;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.core.Remedy;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.SchedulerFactory;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.jobs.JobFigures;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.features.work.Checkpoints;
import org.gpusweep.engine.queue.FirstPass;
import org.gpusweep.engine.queue.GangBinder;
import org.gpusweep.engine.queue.RandomRuns;
import org.gpusweep.engine.queue.Runs;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Disruption;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTerm;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Priorities;
import org.gpusweep.model.Selector;
import org.gpusweep.model.SideStream;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Storage;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PreemptionPropertiesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 120);
  private static final String ON = "preemption=priority;";

  @Test
  void everyPodIsBoundAndPreemptedWhenAndWhereAPlainScanDoesIt() {
    long victims = 0;
    for (long seed = 0; seed < SEEDS; seed++) {
      Random random = SideStream.of(seed, "preemption");
      boolean fifo = random.nextInt(4) == 0;
      int exitS = 40 * random.nextInt(3);
      List<DisruptionBudget> budgets = new ArrayList<>();
      for (int app = random.nextInt(3); app > 0; app--) {
        DisruptionBudget.Amount least = new DisruptionBudget.Amount(random.nextInt(5), false);
        budgets.add(
            new DisruptionBudget(
                "ns", "b" + app, Selector.of(Map.of("app", "a" + app)), least, null, null));
      }
      ClusterObjects objects =
          new ClusterObjects(Map.of(), Storage.NONE, List.of(), List.of(), budgets);
      Cluster nodes =
          Runs.nodes(
              IntStream.range(0, 1 + random.nextInt(7))
                  .map(i -> i == 0 ? 8 : 2 << random.nextInt(3))
                  .toArray());
      List<Pod> pods = wholePods(random);
      Setup setup =
          Runs.settings(
                  new Cluster(nodes.nodes(), List.of(), objects, List.of()),
                  ON + (fifo ? Runs.FIFO : "") + "exit_time=" + exitS,
                  pods)
              .policy(Policy.of("best-fit"))
              .seed(seed);
      Result result = Runs.run(setup, Set.of("placements"));
      List<String> ours =
          result.rows(Placements.TABLE).stream()
              .filter(event -> !event.node().isEmpty())
              .map(
                  event ->
                      event.timeMs()
                          + " "
                          + Type.wordOf(event.kind())
                          + " "
                          + event.pod().name()
                          + " "
                          + event.node())
              .toList();
      assertThat(ours)
          .as("seed " + seed)
          .isEqualTo(
              new PlainPreemption(emptyRun(setup.build()).cluster(), budgets, fifo, 1000L * exitS)
                  .play(pods));
      victims += result.find(Preemption.FIGURES).preempted();
    }
    assertThat(victims).isGreaterThan(10L * SEEDS);
  }

  /** With gangs, shares of a GPU, residents, and rules that look at other nodes. */
  @Test
  void timeNeverPassesWhileAWaitingPodCouldBindOrPreempt() {
    int[] checked = new int[1];
    for (long seed = 0; seed < SEEDS; seed++) {
      Random random = SideStream.of(seed, "waking");
      Settings settings =
          crowded(random, true).set("exit_time=" + 15 * random.nextInt(2)).seed(seed).build();
      Run run = emptyRun(settings);
      String what = "seed " + seed;
      run.listen(
          new Listener() {
            @Override
            public void elapsing(long untilMs, boolean measured) {
              Remedy remedy = run.remedy();
              for (Task task : run.queue().waiting()) {
                List<Pod> alone = List.of(task.pod());
                if (!task.job().isGathering()) {
                  checked[0]++;
                  assertThat(GangBinder.wouldBind(1, alone, run.cluster())).as(what).isFalse();
                  assertThat(!remedy.awaitsVictims(task.pod()) && remedy.wouldHelp(alone, 1))
                      .as(what)
                      .isFalse();
                }
              }
            }
          });
      Preemption feature = new Preemption();
      feature.install(settings, run);
      FirstPass.play(
          settings, scenario(settings), run, replay -> feature.start(settings, run, replay));
    }
    assertThat(checked[0]).isGreaterThan(1000 * SEEDS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "replay=fill; order=shuffled",
        "replay=fill; inflation=1.5; clone_ratio=1.2; deschedule.policy=frag-multi-pod; deschedule.ratio=0.3",
        "replay=events",
        "exit_time=20",
        "queue=fifo; exit_time=20; checkpoint_interval=30",
        "queue=sjf",
        "queue=backfill; exit_time=20",
        "exit_time=20; failures.every=exponential(10m); failures.repair=1m",
        "exit_time=9; pool.max_pods=30; pool.min_idle=2; startup.create_time=2; startup.start_time=8",
        "exit_time=20; inflation=0.9; stream.pods=300"
      })
  void aVictimIsOutrankedAndEveryPodIsAccountedFor(String mode) {
    long victims = 0;
    for (long seed = 0; seed < SEEDS / 6; seed++) {
      Setup setup =
          crowded(SideStream.of(seed, mode), !mode.contains("stream")).set(mode).seed(seed);
      Result result = Runs.run(setup, Set.of("placements", "stages", "jobs"));
      Map<String, Pod> known = new HashMap<>();
      result
          .rows(Placements.TABLE)
          .forEach(event -> known.put(event.pod().fullName(), event.pod()));
      long lost = 0;
      for (Event event : result.rows(Placements.TABLE)) {
        Pod by = known.get(event.reason().replace(Event.PREEMPTED_BY, ""));
        if (event.kind() == Event.Kind.PREEMPT && by != null) {
          assertThat(by.spec().disruption().preempts()).isTrue();
          assertThat(event.pod().spec().priority()).isLessThan(by.spec().priority());
          victims++;
        }
        lost += event.reason().startsWith("it was preempted") ? 1 : 0;
      }
      Outcome outcome = Totals.of(result);
      assertThat(outcome.podsPlaced()).isNotNegative();
      assertThat(result.find(Preemption.FIGURES).lost()).isGreaterThanOrEqualTo(lost);
      if (Runs.queued(result) != null) {
        assertThat(Runs.stages(result))
            .allMatch(
                pod ->
                    !pod.started() || pod.leftMs() >= 0 || outcome.unplaced().contains(pod.pod()));
        Checkpoints.GpuHours hours = result.find(Checkpoints.FIGURES);
        assertThat(hours.useful() + hours.lost())
            .isCloseTo(result.find(JobFigures.FIGURES).gpuHours(), within(1e-6));
      }
    }
    assertThat(victims).isGreaterThan(SEEDS / 3);
  }

  private static List<Pod> wholePods(Random random) {
    List<Pod> pods = new ArrayList<>();
    for (long createdS = 0; pods.size() < 80; createdS += 1 + random.nextInt(20)) {
      Pod pod = Runs.pod("p" + pods.size(), 0, createdS, 1 + random.nextInt(300));
      int gpus = (1 << random.nextInt(5)) / 2;
      PodShape shape = PodShape.of(1000L << random.nextInt(6), 0, gpus, gpus == 0 ? 0 : 1000);
      pod = new Pod(pod.name(), shape, pod.spec(), pod.times(), pod.pin());
      pod = Runs.manifest(pod, "a" + random.nextInt(3), PodRules.NONE, Startup.NONE);
      pods.add(
          Runs.with(
              pod,
              spec -> spec.withPriority(random.nextInt(4) - 1).withDisruption(disruption(random))));
    }
    return pods;
  }

  private static Disruption disruption(Random random) {
    return new Disruption(
        random.nextInt(6) > 0, random.nextInt(6) > 0, 30_000L * random.nextInt(4), "");
  }

  private static Setup crowded(Random random, boolean residents) {
    Cluster nodes = RandomInputs.cluster(random, 2 + random.nextInt(6));
    List<Pod> bound = new ArrayList<>();
    for (Node node : residents ? nodes.nodes() : List.<Node>of()) {
      Pod pod = Runs.pod("on-" + node.name(), node.type().gpuCount() / 2, 0, Runs.FOR_EVER);
      PodSpec spec =
          pod.spec().withPriority(random.nextInt(3) - 1).withDisruption(disruption(random));
      bound.add(new Pod(pod.name(), pod.shape(), spec, PodTimes.NONE, Pin.to(node.name())));
    }
    PodRules apart =
        PodRules.builder()
            .antiAffinity(
                List.of(
                    new PodTerm(
                        Selector.of(Map.of("app", "a0")), List.of(), Selector.NOTHING, "zone", 0)))
            .build();
    List<Pod> pods = new ArrayList<>();
    for (Pod pod : RandomRuns.pods(random, true, true)) {
      Pod ruled =
          Runs.manifest(
              pod,
              "a" + random.nextInt(5),
              random.nextInt(8) == 0 ? apart : PodRules.NONE,
              Startup.NONE);
      pods.add(Runs.with(ruled, spec -> spec.withDisruption(disruption(random))));
    }
    List<Node> zoned =
        nodes.nodes().stream()
            .map(
                node ->
                    new Node(
                        node.name(),
                        node.type(),
                        Map.of("zone", "z" + random.nextInt(3)),
                        node.traits()))
            .toList();
    return Runs.settings(new Cluster(zoned, bound, ClusterObjects.NONE, List.of()), ON, pods);
  }

  private static Scenario scenario(Settings settings) {
    return Scenario.draw(
        settings, settings.cluster().objects(), new GoRandom(settings.get(ScenarioKeys.SEED)));
  }

  private static Run emptyRun(Settings settings) {
    Scenario scenario = scenario(settings);
    SchedulerFactory factory =
        new SchedulerFactory(
            Registry.builtIn(),
            Engine.CACHED,
            settings.policy(),
            null,
            TypicalPodSettings.DEFAULT,
            scenario.nodes(),
            settings.cluster().objects(),
            scenario.originals(),
            new Random(0));
    Run run =
        new Run(
            new LiveCluster(factory, scenario.originals()),
            new GoRandom(0),
            new Draws(0),
            new Result(Set.of()));
    run.expect(Priorities.of(scenario.originals()));
    return run;
  }
}
