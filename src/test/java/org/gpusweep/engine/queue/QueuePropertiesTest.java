package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.gpusweep.engine.queue.RandomRuns.POLICIES;
import static org.gpusweep.engine.queue.RandomRuns.anything;
import static org.gpusweep.engine.queue.RandomRuns.pods;
import static org.gpusweep.engine.queue.Runs.FOR_EVER;
import static org.gpusweep.engine.queue.Runs.meanWait;
import static org.gpusweep.engine.queue.Runs.nodes;
import static org.gpusweep.engine.queue.Runs.pod;
import static org.gpusweep.engine.queue.Runs.queued;
import static org.gpusweep.engine.queue.Runs.rule;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.settings;
import static org.gpusweep.engine.queue.Runs.stages;
import static org.gpusweep.engine.queue.Runs.stream;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.features.waits.PodStages;
import org.gpusweep.engine.features.waits.QueuedResult;
import org.gpusweep.engine.features.waits.WaitTables;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueuePropertiesTest {

  /** Student's t for a two-sided 99% interval from ten runs. */
  private static final double T_99 = 3.25;

  @ParameterizedTest
  @CsvSource({"1, 0.5, any-fit", "4, 0.7, fifo", "8, 0.8, any-fit", "16, 0.9, any-fit"})
  void oneGpuPodsWithExponentialDurationsWaitAsErlangCSays(int gpus, double load, String rule) {
    String queue = rule(rule) + stream(60_000, "exponential(600s)");
    SummaryStatistics waits = new SummaryStatistics();
    for (long seed = 1; seed <= 10; seed++) {
      Setup settings = settings(nodes(gpus), queue, List.of(pod("p", 1, 0, FOR_EVER)));
      waits.addValue(meanWait(run(settings.inflation(load).seed(seed), Set.of())));
    }
    double blocked = 1;
    for (int servers = 1; servers <= gpus; servers++) {
      blocked = load * gpus * blocked / (servers + load * gpus * blocked);
    }
    double expected = blocked / (1 - load * (1 - blocked)) * 600 / (gpus * (1 - load));
    double interval = T_99 * waits.getStandardDeviation() / Math.sqrt(10);
    assertThat(interval).isLessThan(0.15 * expected);
    assertThat(waits.getMean()).isCloseTo(expected, within(interval));
  }

  @Test
  void littlesLawHoldsForTheQueueTheStartUpAndTheRunningPods() {
    for (long seed = 0; seed < 60; seed++) {
      Result whole = run(anything(seed, false));
      QueuedResult result = queued(whole);
      double waitingS = 0;
      double startingS = 0;
      double runningS = 0;
      for (PodStages pod : stages(whole)) {
        if (pod.started()) {
          waitingS += (pod.boundMs() - pod.arrivalMs()) / 1000.0;
          startingS += (pod.readyMs() - pod.boundMs()) / 1000.0;
          runningS += (pod.leftMs() - pod.readyMs()) / 1000.0;
        } else {
          waitingS += Stage.ALL.stream().mapToLong(pod::stageMs).sum() / 1000.0;
        }
      }
      QueuedResult.Interval means = result.means();
      assertThat(means.podsWaiting() * result.makespanS()).isCloseTo(waitingS, within(1e-4));
      assertThat(means.podsStarting() * result.makespanS()).isCloseTo(startingS, within(1e-4));
      assertThat(means.podsRunning() * result.makespanS()).isCloseTo(runningS, within(1e-4));
      assertThat(
              whole.rows(WaitTables.TIMELINE).stream()
                  .mapToDouble(row -> row.podsWaiting() * row.lengthS())
                  .sum())
          .isCloseTo(waitingS, within(1e-4));
    }
  }

  @Test
  void littlesLawHoldsForTheReportedFiguresOfAStream() {
    String queue = stream(50_000, "exponential(60s)");
    List<Pod> pods = List.of(pod("a", 1, 0, FOR_EVER), pod("b", 2, 0, FOR_EVER));
    Result result = run(settings(nodes(4, 4), queue, pods).inflation(0.8), Set.of());
    double perSecond = queued(result).waits().podsCounted() / queued(result).means().lengthS();
    assertThat(queued(result).means().podsWaiting())
        .isCloseTo(perSecond * meanWait(result), withinPercentage(1));
  }

  @Test
  void stageTimesAddUpToEachWaitExactly() {
    Set<Stage> seen = EnumSet.noneOf(Stage.class);
    for (long seed = 0; seed < 80; seed++) {
      Result whole = run(anything(seed, seed % 2 == 0));
      assertThat((long) stages(whole).size()).isEqualTo(Totals.of(whole).podsArrived());
      for (PodStages pod : stages(whole).stream().filter(PodStages::started).toList()) {
        assertThat(Stage.ALL.stream().mapToLong(pod::stageMs).sum())
            .isEqualTo(pod.readyMs() - pod.arrivalMs());
        assertThat(Stage.ALL.subList(0, 3).stream().mapToLong(pod::stageMs).sum())
            .isEqualTo(pod.boundMs() - pod.arrivalMs());
        Stage.ALL.stream().filter(stage -> pod.queuedMs(stage) > 0).forEach(seen::add);
      }
    }
    assertThat(seen).containsAll(Stage.ALL);
  }

  @Test
  void noGangIsEverPartlyBound() {
    int delayed = 0;
    for (long seed = 0; seed < 80; seed++) {
      Result result = run(anything(seed, seed % 2 == 0));
      Map<String, List<PodStages>> gangs =
          stages(result).stream()
              .filter(pod -> !pod.gang().isEmpty())
              .collect(Collectors.groupingBy(PodStages::gang));
      for (List<PodStages> gang : gangs.values()) {
        int minMember = gang.get(0).pod().spec().gang().minMember();
        long[] bound =
            gang.stream()
                .filter(PodStages::started)
                .mapToLong(PodStages::boundMs)
                .sorted()
                .toArray();
        if (bound.length > 0) {
          assertThat(Arrays.stream(bound).filter(time -> time == bound[0]).count())
              .isGreaterThanOrEqualTo(minMember == 0 ? gang.size() : minMember);
          delayed += gang.stream().allMatch(pod -> pod.stageMs(Stage.SCHEDULE) > 0) ? 1 : 0;
        }
      }
      // A failed try that left a member on its node would show here: only spares may remain.
      long sparesMilli =
          result.rows(Placements.TABLE).stream()
              .filter(event -> event.kind() == Event.Kind.LEAVE || !event.node().isEmpty())
              .mapToLong(
                  event ->
                      (event.kind() == Event.Kind.LEAVE ? -1L : 1L)
                          * event.pod().shape().demandMilli())
              .sum();
      assertThat(result.find(Totals.FIGURES).allocatedMilli()).isEqualTo(sparesMilli);
    }
    assertThat(delayed).isGreaterThan(100);
  }

  @Test
  void arrivalsDurationsAndServiceTimesAreTheSameForEveryPolicy() {
    Set<Object> streams = new HashSet<>();
    for (long seed = 0; seed < 10; seed++) {
      Set<List<String>> arrivals = new HashSet<>();
      Map<String, List<Long>> times = new HashMap<>();
      for (String policy : POLICIES) {
        Setup settings = anything(seed, true).set("pool.max_pods=none; pool.min_idle=0");
        List<PodStages> pods = stages(run(settings.policy(Policy.of(policy))));
        arrivals.add(pods.stream().map(pod -> pod.pod().name() + "@" + pod.arrivalMs()).toList());
        for (PodStages pod : pods.stream().filter(PodStages::started).toList()) {
          List<Long> drawn =
              List.of(
                  pod.leftMs() - pod.readyMs(),
                  pod.stageMs(Stage.START) - pod.queuedMs(Stage.START));
          assertThat(times.computeIfAbsent(pod.pod().name(), name -> drawn)).isEqualTo(drawn);
        }
      }
      assertThat(arrivals).hasSize(1);
      streams.addAll(arrivals);
    }
    assertThat(streams).hasSize(10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"any-fit", "fifo"})
  void theQueueBindsAsAFullScanDoes(String rule) {
    for (long seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      // Not random: the full scan's many failed tries would use up its choices.
      String policy = POLICIES.get((int) (seed % POLICIES.indexOf("random")));
      List<Pod> pods = pods(random, seed % 3 > 0, false);
      Cluster cluster = RandomInputs.cluster(random, 2 + random.nextInt(5));
      Setup settings = settings(cluster, rule(rule), pods).seed(seed);
      FullScanQueue.assertSameBindings(settings.policy(Policy.of(policy)));
    }
  }
}
