package org.gpusweep.engine.features.kueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.engine.features.kueue.Queues.RECLAIMS;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What dumps, traces and settings say of quotas, and what {@code status} and {@code explain} make
 * of it.
 */
class QuotaInputsTest {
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

  private String heldBy(String job) throws IOException {
    return cluster.json("explain", job).get("held_by").asText();
  }

  @Test
  void runningPodsHoldTheQuotaOfTheirNodesFlavor() {
    cluster.queue("a", "", "h100=4", "a100=4").running("old", "a", "a100-1", "nvidia.com/gpu: 4");
    cluster.job("one", "a", 0, 10, 1, 4).job("two", "a", 1, 10, 1, 4);
    assertThat(cluster.jobs("start_s flavor")).isEqualTo(Map.of("one", "0 h100", "two", "10 h100"));
    assertThat(cluster.jobs("start_s flavor", "--residents", "system"))
        .containsEntry("two", "1 a100");
  }

  @ParameterizedTest
  @CsvSource({"QuotaReserved, ''", "Finished, 0"})
  void aWorkloadWithoutPodsHoldsWhatItWasGivenUntilItFinishes(String condition, String start) {
    cluster.queue("a", "", "h100=4").job("one", "a", 0, 10, 1, 2);
    cluster.kueue(
        "Workload",
        "other, namespace: a",
        "spec: {queueName: main, podSets: [{name: main}]}, status: {conditions: [{type: "
            + condition
            + ", status: 'True'}],"
            + " admission: {clusterQueue: a, podSetAssignments: [{flavors: {nvidia.com/gpu: h100}, resourceUsage: {nvidia.com/gpu: 3}}]}}");
    assertThat(cluster.jobs("start_s")).containsEntry("one", start);
  }

  @Test
  void aWorkloadAndItsPodsCountOnce() {
    cluster
        .queue("a", "", "h100=4")
        .running("old", "a", "h100-1", "nvidia.com/gpu: 2")
        .job("one", "a", 0, 10, 1, 2);
    cluster.kueue(
        "Workload",
        "job-old, namespace: a, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: old}]",
        "spec: {queueName: main}, status: {admission: {clusterQueue: a, podSetAssignments: [{flavors: {nvidia.com/gpu: h100}, resourceUsage: {nvidia.com/gpu: 2}}]}}");
    assertThat(cluster.jobs("start_s")).containsEntry("one", "0");
  }

  @Test
  void aRunningBorrowerIsEvictedAndComesBack() throws IOException {
    cluster
        .queue("a", RECLAIMS, "h100=8")
        .queue("b", RECLAIMS, "h100=0")
        .running("old", "b", "h100-1", "nvidia.com/gpu: 4")
        .job("back", "a", 0, 10, 1, 8);
    JsonNode story = cluster.json("explain", "back");
    assertThat(story.get("preempts").toString()).isEqualTo("[\"b/old\"]");
    assertThat(story.get("flavor").asText()).isEqualTo("h100");
    assertThat(story.get("nodes").toString()).isEqualTo("{\"h100-1\":1}");
    assertThat(cluster.run("status").out())
        .contains("Kueue would evict 1 job(s) for it, starting with b/old");
    assertThat(cluster.run("explain", "old", "--replay", "queued").out())
        .contains("At 0.0 s: Kueue evicts it for a/back", "At 10.0 s: Kueue admits it");
  }

  @ParameterizedTest
  @CsvSource({"'', ''", "'priority: 5,', 0"})
  void theWorkloadsPriorityCountsAndNotThePods(String priority, String start) {
    cluster
        .queue("a", RECLAIMS, "h100=4")
        .running("old", "a", "h100-1", "nvidia.com/gpu: 4")
        .job("one", "a", 0, 10, 1, 2, "", "priority: 9,");
    cluster.kueue(
        "Workload",
        "job-one, namespace: a, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: one}]",
        "spec: {" + priority + " queueName: main}");
    assertThat(cluster.jobs("start_s")).containsEntry("one", start);
    assertThat(cluster.replay().err().contains("evict jobs that the cluster now runs"))
        .isEqualTo(!start.isEmpty());
  }

  @Test
  void anUncoveredResourceKeepsAJobOutUnlessTheClusterShowsThatItIsIgnored() throws IOException {
    cluster
        .queue("a", "", "h100=4")
        .job("one", "a", 0, 10, 1, 2)
        .edit("limits: {", "limits: {cpu: 1, ");
    assertThat(cluster.json("explain", "one").get("reason").asText())
        .isEqualTo("ClusterQueue a has no quota of cpu");
    cluster.running("old", "a", "h100-1", "cpu: 1, nvidia.com/gpu: 1");
    assertThat(cluster.jobs("start_s")).containsEntry("one", "0");
    assertThat(cluster.replay().err()).contains("taken to need no quota");
    cluster.add("{apiVersion: config.kueue.x-k8s.io/v1beta2, kind: Configuration}");
    assertThat(cluster.jobs("start_s")).containsEntry("one", "");
    cluster.edit("Configuration}", "Configuration, resources: {excludeResourcePrefixes: [cpu]}}");
    assertThat(cluster.jobs("start_s")).containsEntry("one", "0");
  }

  @Test
  void aTracesTenantIsAQueueOrANamespaceAndItsModelRulesOutFlavors() {
    cluster
        .queue("a", "", "h100=2", "a100=2")
        .kueue("LocalQueue", "main, namespace: vision", "spec: {clusterQueue: a}");
    Path trace =
        cluster.write(
            "jobs.csv",
            "name,tenant,num_gpu,gpu_spec,creation_time,duration\none,a,2,A100,0,10\ntwo,vision,2,A100,1,10\nfree,other,2,A100,2,10\n");
    assertThat(cluster.jobs("start_s flavor", "--workload", trace))
        .isEqualTo(Map.of("one", "0 a100", "two", "10 a100", "free", "2"));
    assertThat(cluster.replay("--workload", trace).err())
        .contains("no quota limits the jobs of 1 tenant(s)", "'other'");
    assertThat(cluster.jobs("start_s", "--workload", trace, "--set", "quota.a.a100=4"))
        .containsEntry("two", "1");
  }

  @Test
  void theExampleSaysWhatEachTeamGains() {
    Finished run = Cli.run("run", "jobs/quotas.yaml", "--out", folder.resolve("out"));
    assertThat(run.out())
        .containsPattern("team-b +quota_team-b_h100=24 +3547.8 ")
        .containsPattern("team-b +quota_team-b_h100=40 +539.4 .* better")
        .containsPattern("team-a +quota_team-b_h100=40 +37.9 .* no clear difference");
  }

  @Test
  void aQuotaIsAnAxisHoweverItIsSpelled() {
    cluster.queue("team.b", "", "h100=2").job("one", "team.b", 0, 10, 1, 1).file();
    List<String> grids = new ArrayList<>();
    for (String line :
        List.of(
            "quota.team.b.h100: [2, 4]",
            "quota: {team.b: {h100: [2, 4]}}",
            "quota: {team: {b.h100: [2, 4]}}")) {
      Grid grid =
          JobSpec.read(cluster.write("job.yaml", "cluster: cluster.yaml\n" + line).toString())
              .grid(Registry.builtIn());
      Grid again =
          JobSpec.read(cluster.write("again.yaml", grid.resolvedJob()).toString())
              .grid(Registry.builtIn());
      assertThat(grid.run(1).cell("quota_team_b_h100")).isEqualTo(4.0);
      assertThat(grid.run(0).id()).isNotEqualTo(grid.run(1).id());
      grids.addAll(List.of(grid.run(1).id(), again.run(1).id()));
    }
    assertThat(Set.copyOf(grids)).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "quota.a.h10=4 | did you mean",
        "quota.a=4 | a map that gives quota.QUEUE.FLAVOR",
        "quota.a.h100=-1 | must be",
        "quota.A_1.h100=1 | not the name of a Kubernetes object"
      })
  void aWrongQuotaIsRefused(String setting, String cause) {
    Finished run =
        cluster
            .queue("a", "", "h100=2")
            .job("one", "a", 0, 10, 1, 1)
            .run("simulate", "--set", setting);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }

  @Test
  void faultyObjectsAreRefusedWithTheirLine() {
    assertThat(cluster.queue("a", "queueingStrategy: Strict,", "h100=2").run("status").err())
        .contains("cluster.yaml:9", "queueingStrategy", "StrictFIFO");
    start();
    cluster
        .queue("a", "cohortName: x,", "h100=2")
        .kueue("Cohort", "x", "spec: {parentName: y}")
        .kueue("Cohort", "y", "spec: {parentName: x}");
    assertThat(cluster.job("one", "a", 0, 10, 1, 1).run("simulate").err())
        .contains("run in a circle");
  }

  @Test
  void whatIsNotModelledIsWarnedOf() {
    cluster.queue(
        "a", "cohortName: all, fairSharing: {weight: 2}, admissionChecks: [provision],", "h100=2");
    cluster.job("one", "a", 0, 10, 1, 1, "kueue.x-k8s.io/podset-slice-size: '2'", "");
    cluster
        .add("{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: v}}")
        .add("{apiVersion: scheduling.run.ai/v2, kind: Queue, metadata: {name: k}}");
    assertThat(cluster.replay().err())
        .contains(
            "spec.admissionChecks",
            "podset-slice-size",
            "fair sharing is off",
            "a queue of scheduling.volcano.sh",
            "a queue of scheduling.run.ai");
    assertThat(new Queues(folder).node("h100-1", 8).job("one", "a", 0, 10, 1, 1).replay().err())
        .contains("the input has no ClusterQueue");
  }

  @Test
  void explainNamesWhatHoldsAJobBack() throws IOException {
    cluster
        .queue("a", "cohortName: all,", "h100=1, borrowingLimit: 1")
        .queue("b", "cohortName: all,", "h100=3");
    cluster
        .queue("c", "queueingStrategy: StrictFIFO,", "a100=4")
        .queue("d", "stopPolicy: Hold,", "a100=4");
    cluster
        .job("limited", "a", 0, 10, 1, 3)
        .job("large", "b", 0, 10, 1, 5)
        .job("head", "c", 0, 10, 1, 5)
        .job("behind", "c", 1, 10, 1, 1)
        .job("stopped", "d", 0, 10, 1, 1);
    assertThat(List.of(heldBy("limited"), heldBy("large"), heldBy("behind"), heldBy("stopped")))
        .containsExactly("borrowing-limit", "quota", "order", "configuration");
    assertThat(cluster.run("explain", "a/limited").out())
        .contains(
            "it needs 3 nvidia.com/gpu of flavor h100, and 2 are left to it: ClusterQueue a uses 0 of its nominal 1 and may borrow at most 1");
    assertThat(cluster.run("status").out()).contains("may borrow at most 1");
  }

  @Test
  void explainLooksAtEveryPodOfADeployment() throws IOException {
    cluster.queue("a", "", "h100=3");
    cluster.add(
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: serve, namespace: a, labels: {kueue.x-k8s.io/queue-name: main}}, spec: {replicas: 2,"
            + " template: {spec: {containers: [{name: c, resources: {limits: {nvidia.com/gpu: 2}}}]}}}}");
    JsonNode story = cluster.json("explain", "serve");
    assertThat(story.get("held_by").asText()).isEqualTo("quota");
    assertThat(story.get("admitted").asBoolean()).isFalse();
  }

  @Test
  void explainBlamesNoWaitThatIsOver() throws IOException {
    cluster.queue("a", "", "h100=12").job("first", "a", 0, 10, 1, 4).job("wide", "a", 1, 10, 1, 12);
    assertThat(cluster.json("explain", "wide", "--replay", "queued").get("held_by").asText())
        .isEqualTo("capacity");
  }

  @Test
  void explainSaysThatVictimsHaveYetToExit() {
    cluster.queue("a", RECLAIMS, "h100=2").queue("b", RECLAIMS, "h100=0");
    cluster.job("borrowed", "b", 0, 100, 1, 2).job("back", "a", 30, 20, 1, 2);
    assertThat(cluster.run("explain", "back", "--replay", "queued", "--exit-time", "5s").out())
        .contains("the jobs that it evicted have yet to exit")
        .doesNotContain("kept for jobs");
  }

  @Test
  void explainTellsTopologyFromFragmentation() throws IOException {
    cluster =
        new Queues(folder)
            .node("h100-1", 4)
            .node("h100-2", 4)
            .racks("h100")
            .node("a100-1", 4)
            .node("a100-2", 4)
            .flavor("a100", "");
    cluster.queue("a", "", "h100=8").queue("b", "", "a100=16");
    cluster
        .job(
            "rack", "a", 0, 10, 2, 4, "kueue.x-k8s.io/podset-required-topology: " + Queues.RACK, "")
        .job("wide", "b", 0, 10, 1, 6)
        .job("many", "b", 1, 10, 3, 3);
    assertThat(List.of(heldBy("rack"), heldBy("wide"), heldBy("many")))
        .containsExactly("topology", "fragmentation", "capacity");
  }
}
