package org.gpusweep.engine.features.kueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.engine.features.kueue.Queues.RECLAIMS;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Who is admitted when, on which flavor, and whom that evicts. Each answer is worked out by hand.
 */
class AdmissionTest {
  private static final String REQUIRED = "kueue.x-k8s.io/podset-required-topology: " + Queues.RACK;

  @TempDir Path folder;
  private Queues cluster;

  @BeforeEach
  void start() {
    cluster =
        new Queues(folder)
            .node("h100-1", 8)
            .node("a100-1", 8)
            .flavor("h100", "")
            .flavor("a100", "");
  }

  @Test
  void podsGoToTheNodesOfTheFirstFlavorThatHasQuota() {
    cluster
        .queue("a", "", "a100=2", "h100=2")
        .job("one", "a", 0, 100, 2, 1)
        .job("two", "a", 1, 50, 1, 2)
        .job("three", "a", 2, 10, 1, 1);
    assertThat(cluster.jobs("start_s flavor nodes"))
        .isEqualTo(
            Map.of(
                "one", "0 a100 a100-1:2", "two", "1 h100 h100-1:1", "three", "51 h100 h100-1:1"));
    assertThat(cluster.jobs("start_s flavor", "--admission", "none"))
        .isEqualTo(Map.of("one", "0", "two", "1", "three", "2"));
  }

  @Test
  void aFlavorsTolerationsOpenItsTaintedNodes() {
    cluster
        .node("spot-1", 8, "taints: [{key: spot, effect: NoSchedule}]")
        .flavor("spot", "tolerations: [{key: spot, operator: Exists}],");
    cluster.queue("a", "", "spot=8").job("one", "a", 0, 10, 2, 4);
    assertThat(cluster.jobs("nodes")).containsEntry("one", "spot-1:2");
  }

  @Test
  void aLenderEvictsTheBorrowerThatCameLast() {
    cluster.queue("a", RECLAIMS, "h100=4").queue("b", RECLAIMS, "h100=4");
    cluster
        .job("own", "b", 0, 100, 1, 4)
        .job("borrowed", "b", 10, 100, 2, 2)
        .job("back", "a", 30, 20, 1, 4);
    assertThat(cluster.jobs("first_start_s start_s finish_s preemptions"))
        .isEqualTo(Map.of("own", "0 0 100 0", "borrowed", "10 50 150 1", "back", "30 30 50 0"));
  }

  @Test
  void aVictimHoldsItsQuotaUntilItExits() {
    cluster.queue("a", RECLAIMS, "h100=2").queue("b", RECLAIMS, "h100=0");
    cluster.job("borrowed", "b", 0, 100, 1, 2).job("back", "a", 30, 20, 1, 2);
    assertThat(cluster.jobs("start_s preemptions", "--exit-time", "5s"))
        .isEqualTo(Map.of("borrowed", "55 1", "back", "35 0"));
  }

  @Test
  void tenantsAreChargedWhatTheyBorrowAndLose() {
    cluster.queue("a", RECLAIMS, "h100=4").queue("b", RECLAIMS, "h100=2");
    cluster.job("big", "b", 0, 7200, 1, 6).job("back", "a", 3600, 3600, 1, 4);
    // It borrows 4 GPUs for an hour, loses that hour on 6, and borrows 4 for two more.
    assertThat(cluster.run("simulate", "--replay", "queued").out())
        .containsPattern("(?m)^  b +1 +18.0 +12.0 +6.0$");
  }

  @Test
  void fairSharingEvensOutTheBorrowers() {
    cluster
        .queue("a", RECLAIMS, "h100=0")
        .queue("b", RECLAIMS, "h100=0")
        .queue("c", RECLAIMS, "h100=4");
    cluster.job("a1", "a", 0, 100, 1, 2).job("a2", "a", 1, 100, 1, 2).job("b1", "b", 10, 10, 1, 2);
    assertThat(cluster.jobs("start_s")).containsEntry("b1", "100");
    assertThat(cluster.jobs("start_s", "--fair-sharing"))
        .isEqualTo(Map.of("a1", "0", "a2", "20", "b1", "10"));
    cluster.add(
        "{apiVersion: config.kueue.x-k8s.io/v1beta1, kind: Configuration, fairSharing: {enable: true}}");
    assertThat(cluster.jobs("start_s")).containsEntry("b1", "10");
    assertThat(cluster.jobs("start_s", "--fair-sharing=false")).containsEntry("b1", "100");
  }

  @Test
  void theOlderVersionNamesItsCohortOtherwise() {
    cluster
        .queue(
            "a",
            "cohort: all, flavorFungibility: {whenCanBorrow: Borrow, whenCanPreempt: Preempt},",
            "h100=0")
        .queue("b", "cohortName: all,", "h100=4");
    assertThat(cluster.job("one", "a", 0, 10, 1, 4).jobs("start_s")).containsEntry("one", "0");
  }

  @Test
  void aJobHoldsQuotaForItsParallelismUntilItsLastCompletion() {
    cluster
        .queue("a", "", "h100=4")
        .job("long", "a", 0, 10, 2, 2)
        .edit("completions: 2", "completions: 5")
        .job("next", "a", 1, 10, 1, 2);
    assertThat(cluster.jobs("start_s finish_s")).isEqualTo(Map.of("long", "0 30", "next", "20 30"));
  }

  @Test
  void aJobThatNoNodeOfItsFlavorCouldHoldDoesNotKeepTheQuota() {
    cluster
        .node("big-1", 16)
        .queue("a", "", "h100=12")
        .job("wide", "a", 0, 10, 1, 12)
        .job("next", "a", 1, 10, 1, 8);
    assertThat(cluster.jobs("start_s")).isEqualTo(Map.of("wide", "", "next", "1"));
    assertThat(cluster.replay().err()).contains("the first is wide-0");
  }

  @Test
  void anAdmittedJobThatWaitsForNodesCanBeEvicted() {
    cluster.queue("a", RECLAIMS, "h100=8").queue("b", RECLAIMS, "h100=8");
    cluster
        .job("own", "b", 0, 100, 1, 8)
        .job("pending", "b", 1, 10, 2, 4)
        .job("back", "a", 2, 10, 1, 8);
    assertThat(cluster.jobs("first_start_s"))
        .isEqualTo(Map.of("own", "0", "back", "100", "pending", "110"));
  }

  @Test
  void aRequiredRackIsTheTightestThatHoldsTheJob() {
    Queues racks =
        new Queues(folder)
            .node("h100-1-a", 8)
            .node("h100-1-b", 8)
            .node("h100-2-a", 8)
            .node("h100-2-b", 4)
            .racks("h100")
            .queue("a", "", "h100=28");
    racks
        .job("one", "a", 0, 100, 3, 4, REQUIRED, "")
        .job("two", "a", 1, 50, 3, 4, REQUIRED, "")
        .job("three", "a", 2, 10, 2, 4, REQUIRED, "");
    assertThat(racks.jobs("start_s nodes"))
        .isEqualTo(
            Map.of(
                "one",
                "0 h100-2-a:2 h100-2-b:1",
                "two",
                "1 h100-1-a:2 h100-1-b:1",
                "three",
                "51 h100-1-a:2"));
  }

  @Test
  void aJobThatLosesANodeOfItsRackIsPlacedAnew() {
    Queues racks =
        new Queues(folder)
            .node("h100-1-a", 4)
            .node("h100-1-b", 4)
            .node("h100-2-a", 8)
            .racks("h100")
            .queue("a", "", "h100=16");
    racks.job("one", "a", 0, 100, 2, 4, REQUIRED, "");
    Path outage =
        racks.write(
            "outage.csv",
            "node,down_time,up_time\nh100-1-b,2026-01-01T00:00:20Z,2026-01-01T01:00:00Z\n");
    assertThat(
            racks.jobs("start_s failures preemptions nodes", "--set", "failures.trace=" + outage))
        .containsEntry("one", "20 1 0 h100-2-a:2");
  }

  @Test
  void aGangThatTheSchedulerPreemptsReturnsToItsRackWhole() {
    Queues racks =
        new Queues(folder)
            .node("h100-1-a", 4)
            .node("h100-1-b", 4)
            .racks("h100")
            .queue("a", "", "h100=8");
    racks.job("one", "a", 0, 100, 2, 4, REQUIRED, "");
    racks
        .job("urgent", "a", 20, 10, 1, 4, "", "priority: 9,")
        .edit("labels: {kueue.x-k8s.io/queue-name: main},", "")
        .edit("suspend: true,", "");
    // Only the first 20 s of the gang and the urgent pod's 10 s come on top of its own work.
    assertThat(racks.jobs("start_s finish_s")).containsEntry("one", "30 130");
    assertThat(racks.replay("--placements", folder.resolve("p.csv")).status()).isZero();
    assertThat(
            Queues.read(folder.resolve("p.csv"))
                .lines()
                .filter(line -> line.contains(",arrive,one-")))
        .noneMatch(line -> line.contains("20.0"));
  }

  @Test
  void theDeadlineOfAnEvictedJobBeginsAnew() {
    cluster.queue("a", RECLAIMS, "h100=4").queue("b", RECLAIMS, "h100=0");
    cluster
        .job("borrowed", "b", 0, 100, 1, 4)
        .edit("suspend: true,", "suspend: true, activeDeadlineSeconds: 110,")
        .job("back", "a", 30, 20, 1, 4);
    assertThat(cluster.jobs("start_s finish_s")).containsEntry("borrowed", "50 150");
  }

  @Test
  void withoutAClockWhatGetsNoQuotaStaysUnplaced() throws IOException {
    cluster.queue("a", "", "h100=4").job("one", "a", 0, 10, 2, 2).job("two", "a", 1, 10, 2, 2);
    assertThat(cluster.run("simulate", "--placements", "-").out())
        .containsPattern("one-1,a,h100-1")
        .containsPattern("two-1,a,,.*Kueue does not admit it");
    assertThat(cluster.json("simulate").get("allocated").asInt()).isEqualTo(4);
    assertThat(cluster.run("simulate", "--inflation", "0.5").err())
        .contains("Kueue's quotas are not applied");
  }

  @Test
  void inAReplayOfEventsAJobIsAdmittedWhenAnotherIsDeleted() {
    cluster.queue("a", "", "h100=4");
    Path trace =
        cluster.write(
            "jobs.csv",
            "name,tenant,num_gpu,workers,creation_time,deletion_time\none,a,2,2,0,10\ntwo,a,1,2,1,5\nthree,a,1,2,2,20\n");
    String events =
        cluster
            .run("simulate", "--replay", "events", "--workload", trace, "--placements", "-")
            .out();
    assertThat(
            events
                .lines()
                .filter(line -> line.contains(",arrive,"))
                .map(line -> line.replaceAll(".*,arrive,([a-z]+).*?,,([^,]*),.*", "$1 $2").strip()))
        .containsExactly("one h100-1", "one h100-1", "two", "two", "three h100-1", "three h100-1");
  }
}
