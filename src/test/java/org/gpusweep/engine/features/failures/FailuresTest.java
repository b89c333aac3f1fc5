package org.gpusweep.engine.features.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.engine.queue.Runs.FIFO;
import static org.gpusweep.engine.queue.Runs.FOR_EVER;
import static org.gpusweep.engine.queue.Runs.PLAIN;
import static org.gpusweep.engine.queue.Runs.inGang;
import static org.gpusweep.engine.queue.Runs.nodes;
import static org.gpusweep.engine.queue.Runs.pod;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.settings;
import static org.gpusweep.engine.queue.Runs.stage;
import static org.gpusweep.engine.queue.Runs.stages;
import static org.gpusweep.engine.queue.Runs.waits;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.features.work.Checkpoints;
import org.gpusweep.engine.queue.Runs;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Outages;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small cases, worked out by hand. Times are in seconds. */
class FailuresTest {
  @Test
  void aStoppedPodKeepsItsWorkUpToTheLastCheckpoint() {
    // Checkpoints end at 35 and 70. Of the 10 s after that nothing is kept, and 40 s are left.
    Result result =
        fail(
            nodes(2),
            "checkpoint_interval=30; checkpoint_time=5; restart_time=7",
            "n0 80 100",
            pod("a", 2, 0, 100));

    assertThat(leaves(result)).containsExactly(100 + 7 + 40 + 5.0);
    assertThat(result.find(Checkpoints.FIGURES))
        .isEqualTo(new Checkpoints.GpuHours(200 / 3600.0, 20 / 3600.0, 14 / 3600.0, 30 / 3600.0));
    assertThat(result.find(NodeFailures.FIGURES))
        .isEqualTo(new NodeFailures.Downtime(1, 100 * (20 / 152.0), 1));
    assertThat(waits(result)).containsExactly(0);
    assertThat(result.warnings()).isEmpty();
  }

  @Test
  void aCheckpointThatIsCutShortSavesNothing() {
    Result result =
        fail(nodes(1), "checkpoint_interval=30; checkpoint_time=5", "n0 34 34", pod("a", 1, 0, 60));

    assertThat(leaves(result)).containsExactly(34 + 65.0);
    assertThat(result.find(Checkpoints.FIGURES).lost()).isEqualTo(30 / 3600.0);
  }

  @Test
  void aPodThatEndsAsItsNodeFailsHasFinished() {
    assertThat(leaves(fail(nodes(1), PLAIN, "n0 60 70", pod("a", 1, 0, 60)))).containsExactly(60.0);
  }

  @Test
  void aWholeGangRestartsButForMembersThatHaveFinished() {
    Result result =
        fail(
            nodes(1, 1, 1),
            PLAIN,
            "n0 50 90, n1 50 90",
            inGang(pod("g0", 1, 0, 100), "g", 0),
            inGang(pod("g1", 1, 0, 100), "g", 0),
            inGang(pod("short", 0, 0, 10), "g", 0));

    assertThat(leaves(result)).containsExactly(190.0, 190.0, 10.0);
    assertThat(result.rows(Placements.TABLE))
        .filteredOn(event -> event.kind() == Event.Kind.FAIL)
        .extracting(event -> event.pod().name())
        .containsExactlyInAnyOrder("g0", "g1");
  }

  @Test
  void aStoppedPodKeepsItsPlaceInTheQueueAndInItsPool() {
    Pod[] pods = {pod("a", 1, 0, 100), pod("b", 1, 1, 10)};

    assertThat(leaves(fail(nodes(1), FIFO, "n0 50 60", pods))).containsExactly(160.0, 170.0);
    assertThat(leaves(fail(nodes(2), "pool.max_pods=1", "n0 50 60", pods)))
        .containsExactly(160.0, 170.0);
  }

  @Test
  void aPodThatIsStoppedWhileStartingFreesItsSlotAndStartsUpAgain() {
    Pod[] pods = {pod("a", 1, 0, 10), pod("b", 1, 0, 10)};

    assertThat(waits(fail(nodes(2), stage(Stage.START, "30", 1), "n0 20 25", pods)))
        .containsExactly(55, 85);
    assertThat(waits(fail(nodes(2), stage(Stage.PULL, "30", 2), "n0 20 25", pods)))
        .containsExactly(55, 55);
  }

  @Test
  void aResidentGoesDownAndComesBackWithItsNode() {
    Pod plain = pod("r", 1, 0, FOR_EVER);
    Pod resident = new Pod("r", plain.shape(), plain.spec(), plain.times(), Pin.to("n0"));
    Cluster cluster =
        new Cluster(nodes(2).nodes(), List.of(resident), ClusterObjects.NONE, List.of());

    Result result = fail(cluster, PLAIN, "n0 5 20", pod("a", 1, 0, 10), pod("b", 1, 0, 10));

    assertThat(leaves(result)).containsExactly(30.0, 40.0);
    assertThat(Totals.of(result).allocatedMilli()).isEqualTo(1000);
    assertThat(Totals.of(result).arrivedMilli()).isEqualTo(3000);
  }

  @Test
  void aPodWhoseOnlyNodeNeverComesBackIsUnplacedAndSaysWhy() {
    Result result = fail(nodes(1), PLAIN, "n0 5 never", pod("a", 1, 0, 10));

    assertThat(Totals.of(result).podsUnplaced()).isOne();
    assertThat(result.rows(Placements.TABLE))
        .last()
        .extracting(Event::reason)
        .isEqualTo("0/1 nodes are available: 1 node(s) were down.");
    assertThat(result.warnings()).singleElement().asString().contains("stopped and never finished");
  }

  @Test
  void aRunDoesNotGoOnForAStoppedPodThatNeverEnds() {
    Result result =
        fail(
            nodes(1),
            PLAIN,
            "n0 20 500",
            pod("a", 0, 0, 10),
            pod("stays", 1, 0, FOR_EVER),
            pod("z", 0, 0, 20));
    Result stopped =
        fail(nodes(1, 0), PLAIN, "n0 5 500", pod("stays", 1, 0, FOR_EVER), pod("z", 0, 10, 20));

    assertThat(Runs.queued(result).makespanS()).isEqualTo(20);
    assertThat(Runs.queued(stopped).makespanS()).isEqualTo(30);
    assertThat(Totals.of(stopped).unplaced()).isEmpty();
  }

  @Test
  void aRunEndsAlthoughNodesFailForEver() {
    String often = "failures.every=exponential(100); failures.repair=100;";

    Result stranded = run(nodes(1), often, pod("stays", 1, 0, FOR_EVER), pod("waits", 1, 0, 10));
    Result hopeless = run(nodes(1), often, pod("long", 1, 0, 100_000));
    Pod[] gang =
        IntStream.range(0, 40)
            .mapToObj(i -> inGang(pod("g" + i, 1, 0, 1000), "g", 0))
            .toArray(Pod[]::new);
    Result apart = run(nodes(IntStream.range(0, 40).map(i -> 1).toArray()), often, gang);

    assertThat(waits(stranded)).containsExactly(0, -1);
    assertThat(hopeless.rows(Placements.TABLE))
        .last()
        .extracting(Event::reason)
        .asString()
        .contains("stopped 1000 times");
    assertThat(apart.warnings()).anyMatch(warning -> warning.contains("never up together"));
    assertThat(Totals.of(apart).podsUnplaced()).isEqualTo(40);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "n0 1 2, gone 1 2 | restart_time=0 | 1 node(s) that the cluster lacks",
        "n0 500 600 | restart_time=0 | no outage falls within the run",
        "n0 1700000000 1700000002 | restart_time=0 | starts with the first outage",
        "n1 1 2 | failures.every=1h | all nodes fail at the same moment",
        "n1 1 2 | restart_time=1m | no running job was stopped"
      })
  void whatIsLikelyASlipGetsAWarning(String outages, String settings, String warning) {
    assertThat(fail(nodes(1, 0), settings, outages, pod("a", 1, 0, 10)).warnings())
        .singleElement()
        .asString()
        .contains(warning);
  }

  @Test
  void outagesAreOnTheWorkloadsClock() {
    assertThat(leaves(fail(nodes(1), PLAIN, "n0 900 1004, n0 1006 1010", pod("a", 1, 1000, 10))))
        .containsExactly(20.0);
    assertThat(leaves(fail(nodes(1), PLAIN, "n0 6 10", pod("a", 1, 1_700_000_000, 10))))
        .containsExactly(20.0);
  }

  @Test
  void whatCannotBeRunIsRefused() {
    Pod pod = pod("a", 1, 0, 100_000);

    assertThatThrownBy(() -> fail(nodes(1), PLAIN, "n1 1 2", pod))
        .hasMessageContaining("did you mean 'n0'?");
    assertThatThrownBy(() -> run(nodes(1), "failures.every=0", pod))
        .hasMessageContaining("above 0");
    assertThatThrownBy(() -> run(nodes(1), "failures.every=1ms", pod))
        .hasMessageContaining("20,000,000 node failures");
  }

  private static Result fail(Cluster cluster, String queue, String outages, Pod... pods) {
    List<Outages.Outage> all = new ArrayList<>();
    for (String outage : outages.split(", ")) {
      String[] parts = outage.split(" ");
      all.add(
          new Outages.Outage(
              parts[0],
              1000 * Long.parseLong(parts[1]),
              parts[2].equals("never") ? Outages.FOR_GOOD : 1000 * Long.parseLong(parts[2])));
    }
    return run(
        settings(cluster, queue, List.of(pods))
            .set(NodeFailures.TRACE, Setup.input("outages", new Outages(all, List.of()))));
  }

  private static List<Double> leaves(Result result) {
    return stages(result).stream().map(pod -> pod.leftMs() / 1000.0).toList();
  }
}
