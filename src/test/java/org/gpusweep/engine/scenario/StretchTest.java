package org.gpusweep.engine.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.engine.queue.Runs.inGang;
import static org.gpusweep.engine.queue.Runs.nodes;
import static org.gpusweep.engine.queue.Runs.pod;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.settings;
import static org.gpusweep.engine.queue.Runs.stages;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.features.waits.PodStages;
import org.gpusweep.engine.queue.Runs;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recorded arrivals at another rate, and in windows. */
class StretchTest {
  /** One every 10 s, from 1000 s to 1390 s. */
  private static final List<Pod> PODS =
      IntStream.range(0, 40).mapToObj(i -> pod("p" + (100 + i), 1, 1000 + 10 * i, 15)).toList();

  @Test
  void aRateScalesTheGapsAndLeavesDurations() {
    List<PodStages> pods = stages(run(settings(nodes(8), "arrival_rate=4", PODS)));

    assertThat(pods.subList(0, 3))
        .extracting(PodStages::arrivalMs)
        .containsExactly(0L, 2500L, 5000L);
    assertThat(pods).allMatch(pod -> pod.leftMs() - pod.readyMs() == 15_000);
  }

  @Test
  void seedsInARowCountEveryJobOnceAndReplayItsNeighboursToo() {
    List<String> counted = new ArrayList<>();
    for (long seed = 7; seed < 11; seed++) {
      List<PodStages> pods =
          stages(run(settings(nodes(8), "window=100; window_margin=20", PODS).seed(seed)));
      pods.stream().filter(PodStages::counted).forEach(pod -> counted.add(pod.pod().name()));
      assertThat(pods)
          .hasSize(seed == 8 || seed == 9 ? 12 : 14)
          .first()
          .extracting(PodStages::arrivalMs)
          .isEqualTo(0L);
    }
    assertThat(counted).containsExactlyInAnyOrderElementsOf(PODS.stream().map(Pod::name).toList());
  }

  @Test
  void meansCoverTheStretchHoweverItsJobsLieInIt() {
    List<Pod> pods = List.of(pod("a", 1, 0, 10), pod("b", 1, 130, 25), pod("c", 1, 290, 10));

    for (String margin : List.of("0", "100")) {
      assertThat(
              Runs.queued(
                      run(settings(nodes(1), "window=100; window_margin=" + margin, pods).seed(2)))
                  .means()
                  .allocatedPct())
          .isEqualTo(25);
    }
  }

  @Test
  void aPodThatEndedWithoutAStartIsWarnedOf() {
    Pod ran =
        new Pod(
            "ran",
            PodShape.of(1, 1, 1, 1000),
            PodSpec.PLAIN,
            new PodTimes(0, 5000, 9000, PodTimes.UNKNOWN),
            Pin.NONE);
    Pod cancelled =
        new Pod(
            "cancelled",
            ran.shape(),
            ran.spec(),
            new PodTimes(0, PodTimes.UNKNOWN, 9000, PodTimes.UNKNOWN),
            Pin.NONE);

    assertThat(run(nodes(2), "", ran, cancelled).warnings())
        .singleElement()
        .asString()
        .contains("an end but no start", "cancelled");
    assertThat(run(nodes(2), "", cancelled).warnings()).isEmpty();
  }

  @Test
  void aGangBelongsToTheWindowOfItsFirstMember() {
    List<Pod> pods =
        List.of(
            pod("a", 1, 0, 1),
            inGang(pod("g0", 1, 95, 1), "g", 0),
            inGang(pod("g1", 1, 105, 1), "g", 0),
            pod("z", 1, 199, 1));

    assertThat(stages(run(settings(nodes(8), "window=100; window_margin=0", pods).seed(1))))
        .extracting(pod -> pod.pod().name())
        .containsExactly("a", "g0", "g1");
    assertThatThrownBy(() -> run(settings(nodes(8), "window=1h", pods)))
        .hasMessageContaining("longer than the trace, whose arrivals span 199s");
  }

  @Test
  void seedsThatRepeatAWindowCountOnceInAComparison(@TempDir Path folder) {
    Programs.Finished run =
        Cli.run(
            "run",
            "--cluster=src/test/resources/pinned/nodes.csv",
            "--workload=src/test/resources/pinned/gangs.csv",
            "--replay=queued",
            "--window=30m",
            "--policy=fgd,best-fit",
            "--seed=1..12",
            "--out",
            folder);

    String windows = DuckDb.value(folder, "select count(distinct window_start_s) from {runs}");
    assertThat(run.err()).contains("the trace has only " + windows + " such stretch");
    assertThat(
            DuckDb.rows(folder, "select distinct metric, seeds, seeds_paired from {comparisons}"))
        .containsExactly("job_wait_mean_s|12|" + windows);
  }
}
