package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.gpusweep.engine.queue.Runs.FIFO;
import static org.gpusweep.engine.queue.Runs.FOR_EVER;
import static org.gpusweep.engine.queue.Runs.PLAIN;
import static org.gpusweep.engine.queue.Runs.inGang;
import static org.gpusweep.engine.queue.Runs.nodes;
import static org.gpusweep.engine.queue.Runs.pod;
import static org.gpusweep.engine.queue.Runs.queued;
import static org.gpusweep.engine.queue.Runs.rule;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.settings;
import static org.gpusweep.engine.queue.Runs.stages;
import static org.gpusweep.engine.queue.Runs.stream;
import static org.gpusweep.engine.queue.Runs.waits;
import static org.gpusweep.engine.queue.Runs.with;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.cli.QueuedText;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.features.Sample;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.features.waits.QueuedResult;
import org.gpusweep.engine.features.waits.WaitTables;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Gang;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Startup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueueTest {
  @Test
  void anyFitPassesOverAPodThatDoesNotFitAndFifoDoesNot() {
    Pod[] pods = {pod("a", 1, 0, 100), pod("big", 2, 10, 50), pod("small", 1, 20, 30)};
    assertThat(waits(run(nodes(2), PLAIN, pods))).containsExactly(0, 90, 0);
    assertThat(waits(run(nodes(2), FIFO, pods))).containsExactly(0, 90, 130);
  }

  @ParameterizedTest
  @ValueSource(strings = {"any-fit", "fifo"})
  void higherPriorityGoesFirstAndThenTheOlderPod(String rule) {
    Pod urgent = with(pod("urgent", 1, 3, 10), spec -> spec.withPriority(5));
    Pod meek = with(pod("meek", 1, 1, 10), spec -> spec.withPriority(Integer.MIN_VALUE));
    Result result =
        run(
            nodes(1),
            rule(rule),
            pod("a", 1, 0, 10),
            meek,
            pod("z", 1, 2, 10),
            urgent,
            pod("b", 1, 4, 10));
    assertThat(waits(result)).containsExactly(0, 39, 18, 7, 26);
  }

  @Test
  void podsThatLeaveTogetherMakeRoomForTheForemostPod() {
    Result result =
        run(
            nodes(2),
            PLAIN,
            pod("a", 1, 0, 10),
            pod("b", 1, 0, 10),
            pod("big", 2, 1, 5),
            pod("c", 1, 10, 5));
    assertThat(waits(result)).containsExactly(0, 0, 9, 5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"any-fit", "fifo"})
  void whatCouldNeverFitIsReportedAtOnceAndBlocksNobody(String rule) {
    Result result =
        run(
            nodes(2, 2),
            rule(rule),
            pod("huge", 4, 0, 10),
            inGang(pod("g1", 2, 1, 10), "g", 0),
            inGang(pod("g2", 2, 1, 10), "g", 0),
            inGang(pod("g3", 2, 1, 10), "g", 0),
            inGang(pod("lonely", 1, 2, 10), "h", 2),
            pod("ok", 1, 3, 10));
    assertThat(waits(result)).containsExactly(-1, -1, -1, -1, -1, 0);
    assertThat(result.find(Totals.FIGURES).podsUnplaced()).isEqualTo(5);
    assertThat(result.warnings()).singleElement().asString().startsWith("5 pod(s) could never");
    assertThat(result.rows(Placements.TABLE).get(0).reason()).startsWith("0/2 nodes are available");
    assertThat(result.rows(Placements.TABLE).get(1).reason())
        .contains("no room for 3 pod(s) of its gang");
    assertThat(result.rows(Placements.TABLE).get(4).reason()).contains("minMember of 2");
  }

  @Test
  void aGangWaitsForItsLastMemberAndForRoomForAll() {
    Result result =
        run(
            nodes(1, 1),
            PLAIN,
            inGang(pod("g1", 1, 0, 10), "g", 0),
            pod("a", 1, 1, 19),
            inGang(pod("g2", 1, 5, 10), "g", 0));
    assertThat(waits(result)).containsExactly(20, 0, 15);
  }

  @ParameterizedTest
  @ValueSource(strings = {"any-fit", "fifo"})
  void membersBeyondMinMemberFollowOneByOne(String rule) {
    Pod[] pods = new Pod[5];
    Arrays.setAll(pods, i -> inGang(pod("g" + i, 1, 0, 10 + i), "g", 2));
    assertThat(waits(run(nodes(3), rule(rule), pods))).containsExactly(0, 0, 0, 10, 11);
  }

  @Test
  void residentsStayAndCountTowardTheirGang() {
    Pod seated = inGang(pod("g0", 1, 0, 1), "g", 2);
    Pod resident = new Pod("g0", seated.shape(), seated.spec(), seated.times(), Pin.to("n0"));
    Cluster cluster =
        new Cluster(nodes(2).nodes(), List.of(resident), ClusterObjects.NONE, List.of());
    Result result = run(cluster, PLAIN, inGang(pod("g1", 1, 0, 10), "g", 2), pod("two", 2, 0, 1));
    assertThat(waits(result)).containsExactly(0, -1);
    assertThat(result.find(Totals.FIGURES).allocatedMilli()).isEqualTo(1000);
  }

  @Test
  void aDaemonPodGoesFirstAndIsInNoWaitFigure() {
    Pod daemon =
        with(
            pod("daemon", 1, 50, 1),
            spec ->
                new PodSpec(
                    "", Map.of(), PodSpec.Role.DAEMON, 0, PodRules.NONE, Gang.NONE, Startup.NONE));
    Result result = run(nodes(2), PLAIN, daemon, pod("a", 1, 0, 10), pod("b", 1, 0, 10));
    assertThat(waits(result)).containsExactly(0, 10);
    assertThat(result.find(Totals.FIGURES).podsPlaced()).isEqualTo(3);
  }

  @Test
  void podsStrandedBehindOneThatNeverLeavesAreCountedAndWarnedOf() {
    Result result =
        run(
            nodes(2),
            FIFO,
            pod("stays", 1, 0, FOR_EVER),
            pod("big", 2, 1, 5),
            pod("small", 1, 2, 5));
    assertThat(waits(result)).containsExactly(0, -1, -1);
    assertThat(queued(result).waits().podsUnplaced()).isEqualTo(2);
    assertThat(queued(result).waits().toCompletion()).isNull();
    assertThat(result.warnings())
        .singleElement()
        .asString()
        .contains("2 pod(s) were still waiting");
    assertThat(result.rows(Placements.TABLE).get(2).reason()).contains("head of the fifo queue");
  }

  @Test
  void figuresOfASmallRunAreThoseWorkedOutByHand() {
    String queue = Runs.stage(Stage.START, "10", 9) + "timeline_interval=40s";
    Result whole =
        run(nodes(2), queue, pod("a", 2, 500, 30), pod("b", 1, 500, 50), pod("c", 0, 520, 10));
    QueuedResult result = queued(whole);
    assertThat(result.waits().toReady())
        .isEqualTo(new Sample.Summary(70_000.0 / 3 / 1000, 10, 46, 49.2));
    assertThat(result.waits().toCompletion().medianS()).isEqualTo(40);
    assertThat(whole.rows(WaitTables.SIZES))
        .extracting(QueuedResult.Size::name)
        .containsExactly("cpu", "1-gpu", "2-gpu");
    assertThat(whole.rows(WaitTables.SIZES).get(1).waits().toReady().meanS()).isEqualTo(50);
    assertThat(result.makespanS()).isEqualTo(100);
    assertThat(result.means().allocatedPct()).isEqualTo(70);
    assertThat(result.startupGpuHours()).isCloseTo(30 / 3600.0, within(1e-12));
    assertThat(result.stagePct(Stage.SCHEDULE)).isCloseTo(400 / 7.0, within(1e-9));
    assertThat(whole.rows(WaitTables.TIMELINE))
        .extracting(QueuedResult.Interval::lengthS)
        .containsExactly(40.0, 40.0, 20.0);
    assertThat(whole.rows(WaitTables.TIMELINE))
        .extracting(QueuedResult.Interval::allocatedPct)
        .containsExactly(100.0, 50.0, 50.0);
    assertThat(whole.rows(WaitTables.TIMELINE))
        .extracting(QueuedResult.Interval::podsWaiting)
        .containsExactly(1.0, 0.0, 0.0);
    assertThat(String.join("\n", QueuedText.explain(whole, "", "b")))
        .contains("was bound to n0 after 40.0 s and was ready after 50.0 s")
        .contains("80.0%  |" + "#".repeat(32) + " ".repeat(8) + "|");
  }

  @Test
  void aTimelineThatWouldBeTooLongIsWidenedAndSaysSo() {
    Result result = run(nodes(1), "timeline_interval=1ms", pod("a", 1, 0, 1), pod("b", 1, 0, 299));
    assertThat(result.rows(WaitTables.TIMELINE))
        .hasSize(75_000)
        .allMatch(row -> row.allocatedPct() == 100);
    assertThat(result.warnings()).singleElement().asString().contains("widened to 0.004s");
  }

  @ParameterizedTest
  @CsvSource(
      nullValues = "-",
      value = {
        "10, 20, 50, 7, 7",
        "10, 20, 50, -, 30",
        "10, -, 50, -, 40",
        "10, 20, -, -, -1",
        "-, -, 50, -, -1"
      })
  void aDurationIsTheColumnElseDeletionLessScheduledElseLessCreation(
      Long created, Long scheduled, Long deleted, Long duration, long expected) {
    // The pod is ready at 0, and one that never leaves has -1.
    Result result = run(nodes(1), PLAIN, timed(created, scheduled, deleted, duration));
    assertThat(stages(result).get(0).leftMs()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      nullValues = "-",
      value = {
        "10, -, 5, -, it is deleted before it is created",
        "1, 10, 5, -, it is deleted before it is scheduled",
        "1, -, -, -5, its duration is negative"
      })
  void timesThatRunBackwardsAreRefused(
      Long created, Long scheduled, Long deleted, Long duration, String cause) {
    assertThatThrownBy(() -> run(nodes(1), PLAIN, timed(created, scheduled, deleted, duration)))
        .isInstanceOf(InputException.class)
        .hasMessage("pod p: " + cause);
  }

  @Test
  void aStreamRefusesAPodWithoutADuration() {
    assertThatThrownBy(
            () -> run(settings(nodes(1), PLAIN, List.of(pod("p", 1, 0, FOR_EVER))).inflation(0.5)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("pod p has no duration");
  }

  @Test
  void aStreamWarnsWhenItCannotSettleUntilDurationsAreCapped() {
    List<Pod> pods = new ArrayList<>(List.of(pod("long", 1, 0, 1_000_000)));
    IntStream.range(0, 99).forEach(i -> pods.add(pod("p" + i, 1, 0, 10)));
    Result uncapped = run(settings(nodes(200), stream(2000, null), pods).inflation(0.2));
    assertThat(uncapped.warnings()).singleElement().asString().contains("cannot settle");
    String capped = "max_duration=20s; stream.pods=2000";
    Result result = run(settings(nodes(200), capped, pods).inflation(0.2));
    assertThat(result.warnings()).isEmpty();
    assertThat(queued(result).waits().podsCounted()).isEqualTo(1600);
    assertThat(stages(result)).allMatch(pod -> pod.leftMs() - pod.readyMs() <= 20_000);
  }

  @Test
  void aStreamWithoutALengthIsMadeLongEnoughToSettle() {
    List<Pod> pods = new ArrayList<>(List.of(pod("long", 1, 0, 100_000)));
    IntStream.range(0, 99).forEach(i -> pods.add(pod("p" + i, 1, 0, 1)));
    Result result =
        run(settings(nodes(64, 64, 64, 64, 64, 64, 64, 64), PLAIN, pods).inflation(0.5), Set.of());
    assertThat(result.find(Totals.FIGURES).podsArrived()).isEqualTo(200_000);
    assertThat(result.warnings()).isEmpty();
    assertThat(queued(result).means().allocatedPct()).isCloseTo(50, within(4.0));
  }

  @Test
  void anOverloadedStreamWarnsThatItsQueueGrows() {
    Result result =
        run(settings(nodes(4), stream(2000, null), List.of(pod("p", 1, 0, 10))).inflation(1.3));
    assertThat(result.warnings()).singleElement().asString().startsWith("the queue grew");
    assertThat(queued(result).means().allocatedPct()).isEqualTo(100);
  }

  @Test
  void aStreamOfGangsAndResidentsAllocatesTheOfferedLoad() {
    Pod plain = pod("r", 8, 0, FOR_EVER);
    Pod resident = new Pod("r", plain.shape(), plain.spec(), plain.times(), Pin.to("n0"));
    Cluster cluster =
        new Cluster(nodes(16, 16).nodes(), List.of(resident), ClusterObjects.NONE, List.of());
    List<Pod> pods =
        List.of(
            inGang(pod("g1", 2, 0, 30), "g", 0),
            inGang(pod("g2", 1, 9, 60), "g", 0),
            pod("a", 1, 0, FOR_EVER));
    String queue = stream(30_000, "lognormal(20s 80s)");
    Result result = run(settings(cluster, queue, pods).inflation(0.6), Set.of());
    assertThat(queued(result).means().allocatedPct()).isCloseTo(60, within(1.0));
  }

  private static Pod timed(Long created, Long scheduled, Long deleted, Long duration) {
    long[] ms =
        Stream.of(created, scheduled, deleted, duration)
            .mapToLong(value -> value == null ? PodTimes.UNKNOWN : value)
            .toArray();
    PodTimes times = new PodTimes(ms[0], ms[1], ms[2], ms[3]);
    return new Pod("p", PodShape.of(1, 1, 1, 1000), PodSpec.PLAIN, times, Pin.NONE);
  }
}
