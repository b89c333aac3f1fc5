package org.gpusweep.engine.features.kueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.engine.features.kueue.Queues.RECLAIMS;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pods of a dump find their Workload, and hold its quota exactly once. */
class DumpedWorkloadsTest {
  private static final String QUEUE = "kueue.x-k8s.io/queue-name: main";
  private static final String TF_JOB =
      "ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: tf, controller: true}]";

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

  private void pod(String name, String metadata) {
    cluster.add(
        "{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: a, uid: %1$s, %s}, spec: {nodeName: h100-1, containers: [{name: c, resources: {limits: {nvidia.com/gpu: 2}}}]}}"
            .formatted(name, metadata));
  }

  private void admitted(String metadata, String flavor, int gpus) {
    cluster.kueue(
        "Workload",
        "w, namespace: a, " + metadata,
        "spec: {queueName: main}, status: {admission: {clusterQueue: a, podSetAssignments: [{flavors: {nvidia.com/gpu: %s}, resourceUsage: {nvidia.com/gpu: %s}}]}}"
            .formatted(flavor, gpus));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "labels: {" + QUEUE + ", kueue.x-k8s.io/pod-group-name: w}",
        "labels: {" + QUEUE + "}, annotations: {kueue.x-k8s.io/pod-group-name: w}",
        "labels: {" + QUEUE + "}, annotations: {kueue.x-k8s.io/prebuilt-workload-name: w}",
        "labels: {" + QUEUE + "}, annotations: {kueue.x-k8s.io/workload: w}",
        "labels: {" + QUEUE + "}, " + TF_JOB
      })
  void howeverAPodNamesItsWorkloadTheyCountOnce(String metadata) {
    cluster.queue("a", "", "h100=6");
    pod("p", metadata);
    pod("q", metadata);
    admitted(TF_JOB, "h100", 4);
    cluster.job("fits", "a", 0, 10, 1, 2).job("waits", "a", 1, 10, 1, 1);
    assertThat(cluster.jobs("start_s")).containsEntry("fits", "0").containsEntry("waits", "10");
  }

  @Test
  void thePodsOfAnUnknownKindLeaveTogetherWithTheirWorkload() throws IOException {
    cluster.queue("a", RECLAIMS, "h100=0").queue("b", RECLAIMS, "h100=8");
    pod("p", TF_JOB);
    pod("q", TF_JOB);
    admitted(TF_JOB, "h100", 4);
    JsonNode story = cluster.job("back", "b", 0, 10, 1, 8).json("explain", "back");
    assertThat(story.get("preempts").toString()).isEqualTo("[\"a/w\"]");
    assertThat(story.get("placed").asBoolean()).isTrue();
  }

  @Test
  void anEvictedJobWhosePodIsStillLeavingWaitsForQuota() throws IOException {
    cluster.queue("a", "", "h100=1").job("one", "a", 0, 10, 1, 2);
    pod(
        "one-old",
        "deletionTimestamp: '2026-01-01T00:00:00Z', ownerReferences: [{apiVersion: batch/v1, kind: Job, name: one}]");
    cluster.edit("uid:", "labels: {" + QUEUE + "}, uid:");
    assertThat(cluster.json("explain", "one").get("held_by").asText()).isEqualTo("quota");
  }

  @ParameterizedTest
  @ValueSource(strings = {"h100", "a100"})
  void aJobThatWasJustAdmittedGoesToTheFlavorOfItsWorkload(String flavor) {
    cluster.queue("a", "", "h100=4", "a100=4").job("one", "a", 0, 10, 1, 2);
    admitted("ownerReferences: [{apiVersion: batch/v1, kind: Job, name: one}]", flavor, 2);
    assertThat(cluster.jobs("nodes")).containsEntry("one", flavor + "-1:1");
  }

  @Test
  void aSuspendedJobTakesNoneOfAResourceQuota() {
    cluster.queue("a", "", "h100=4");
    cluster.add(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: a}, spec: {hard: {requests.nvidia.com/gpu: 8}}}");
    cluster.job("never", "a", 0, 10, 1, 8).job("small", "a", 1, 10, 1, 1);
    assertThat(cluster.jobs("start_s")).containsEntry("small", "1");
    assertThat(cluster.replay().err()).contains("not applied to a job that waits in a Kueue queue");
  }
}
