package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.input.kube.Samples.NODE;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.containers;
import static org.gpusweep.input.kube.Samples.controller;
import static org.gpusweep.input.kube.Samples.node;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.ownedBy;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.template;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.cli.Cli;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Manifests where they meet the settings of a run. */
class WholeRunsTest {
  private static final String SECOND =
      node("n2", "", "cpu: 64, memory: 256Gi, pods: 110, nvidia.com/gpu: 8");
  private static final String ALL_GPUS = containers("limits: {cpu: 1, nvidia.com/gpu: 8}");
  private static final String AGENT = controller("DaemonSet", "agent", "minReadySeconds: 1");
  private static final String DELETED = ", deletionTimestamp: '2025-01-01T00:00:00Z'";
  private static final String QUEUED = "--replay=queued";

  @TempDir Path folder;
  private int files;

  /** A run's placements, each as {@code event pod node}, and its warnings. */
  private record Seen(List<String> events, String warnings) {}

  @Test
  void aSnapshotReadBackBesideItsDaemonSetsDoesNotRepeatTheirPods() throws IOException {
    String huge =
        object(
            "DaemonSet", "huge", "spec: {" + template("h", containers("limits: {cpu: 99}")) + "}");
    Path cluster = file(NODE, AGENT, huge, pod("p", ONE_GPU));
    Seen first = simulate(cluster, "--snapshots", folder.resolve("out"));
    Path snapshot = folder.resolve("out/InitSchedule/pod-snapshot.yaml");
    assertThat(simulate(cluster, "--workload", snapshot).events())
        .containsExactly("arrive agent-n1 n1", "arrive huge-n1", "arrive p n1")
        .isEqualTo(first.events());
    assertThat(simulate(file(NODE, AGENT, huge, Files.readString(snapshot))).events())
        .containsExactly("resident agent-n1 n1", "arrive huge-n1", "arrive p n1");
  }

  @Test
  void aTerminatingPodIsNotPlacedAgainOrCopied() throws IOException {
    Path cluster =
        file(NODE, SECOND, pod("old" + DELETED, "nodeName: n1, " + ONE_GPU), pod("new", ONE_GPU));
    assertThat(simulate(cluster, "--repack=true").events())
        .singleElement()
        .asString()
        .startsWith("arrive new");
    assertThat(simulate(cluster, "--remove-nodes=n1").events()).containsExactly("arrive new n2");
    assertThat(simulate(cluster, "--inflation=1").events())
        .hasSize(16)
        .noneMatch(event -> event.startsWith("arrive old"));
  }

  @Test
  void aTerminatingPodIsNoVictim() throws IOException {
    String owner = ", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: r}]";
    for (String mark : List.of("", DELETED)) {
      Path cluster =
          file(NODE, pod("x" + owner + mark, "nodeName: n1, " + ONE_GPU), pod("big", ALL_GPUS));
      Seen seen = simulate(cluster, "--set=deschedule.policy=frag-one-pod");
      assertThat(seen.events().contains("evict x n1")).isEqualTo(mark.isEmpty());
    }
  }

  @Test
  void aGangBindsWhenItsWorkerNeedsItsLauncher() throws IOException {
    String labels = ", labels: {scheduling.x-k8s.io/pod-group: g, app: %s}";
    String affinity =
        "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey:"
            + " kubernetes.io/hostname, labelSelector: {matchLabels: {app: launcher}}}]}}, ";
    Path cluster =
        file(
            NODE,
            pod("launcher" + labels.formatted("launcher"), containers("limits: {cpu: 1}")),
            pod("worker" + labels.formatted("worker"), affinity + ONE_GPU));
    assertThat(simulate(cluster, QUEUED).events())
        .containsExactlyInAnyOrder("arrive launcher n1", "arrive worker n1");
  }

  @Test
  void aPendingPodKeepsItsHostnameSelectorOnRepack() throws IOException {
    Path cluster =
        file(
            NODE,
            pod("r", "nodeName: n1, " + ONE_GPU),
            pod("want", "nodeSelector: {kubernetes.io/hostname: other}, " + ONE_GPU));
    assertThat(simulate(cluster, "--repack=true").events())
        .containsExactly("arrive r n1", "arrive want");
  }

  @Test
  void aCreationTimestampIsNoEventEvenInASnapshot() throws IOException {
    Path cluster =
        file(
            NODE,
            pod("low" + created(1), ALL_GPUS),
            pod("high" + created(2), "priority: 9, " + ALL_GPUS));
    assertThat(simulate(cluster, "--replay=events", "--snapshots", folder.resolve("out")).events())
        .containsExactly("arrive high n1", "arrive low");
    Path snapshot = folder.resolve("out/InitSchedule/pod-snapshot.yaml");
    assertThat(simulate(cluster, "--replay=events", "--workload", snapshot).events())
        .containsExactly("arrive high n1", "arrive low");
  }

  @Test
  void anAppAddsOnlyThePodsThatItsControllersLackAfterTheFirstPass() throws IOException {
    Path cluster =
        file(
            NODE,
            AGENT,
            controller("ReplicaSet", "web", "replicas: 3"),
            pod("web-runs" + ownedBy("ReplicaSet", "web"), "nodeName: n1, " + ONE_GPU),
            pod("web-waits" + ownedBy("ReplicaSet", "web"), ONE_GPU));
    Seen seen =
        simulate(cluster, "--apps", file(AGENT, controller("ReplicaSet", "web", "replicas: 4")));
    assertThat(seen.events())
        .containsExactly(
            "resident web-runs n1",
            "arrive agent-n1 n1",
            "arrive web-0 n1",
            "arrive web-waits n1",
            "arrive web-2 n1");
    assertThat(seen.warnings()).contains("already had 3 of its controllers' pods");
  }

  @Test
  void aLaterInputReplacesBudgetsAndServicesAndAddsNamespaceLabels() {
    ClusterObjects both = objects(5, "a: old, b: old").plus(objects(0, "a: new"));
    assertThat(both.budgets()).extracting(budget -> budget.allowed(9, 9)).containsExactly(0);
    assertThat(both.services())
        .extracting(s -> s.selector().matches(Map.of("a", "new")))
        .containsExactly(true);
    assertThat(both.namespaceLabels("team")).containsEntry("a", "new").containsEntry("b", "old");
  }

  @Test
  void aPendingDaemonSetPodIsPlacedOnceWhateverTheWorkload() throws IOException {
    Path cluster =
        file(
            NODE,
            AGENT,
            pod(
                "agent-x" + ownedBy("DaemonSet", "agent"),
                "nodeSelector: {kubernetes.io/hostname: n1}, " + ONE_GPU));
    assertThat(simulate(cluster, "--workload", file(pod("w", ALL_GPUS))).events())
        .containsExactly("arrive agent-x n1", "arrive w");
    assertThat(simulate(cluster, "--workload", cluster).events())
        .containsExactly("arrive agent-x n1");
  }

  @Test
  void theQueueTakesJobsAtTheirCreationTimes() throws IOException {
    Path cluster =
        file(
            NODE,
            controller("Job", "a" + created(2), "parallelism: 1"),
            controller("Job", "b" + created(1), "parallelism: 1"));
    assertThat(simulate(cluster, QUEUED, "--default-duration=1h").events())
        .containsExactly("arrive b-0 n1", "leave b-0", "arrive a-0 n1", "leave a-0");
  }

  @Test
  void daemonSetPodsCountTowardInflation() throws IOException {
    Path cluster = file(NODE, AGENT, pod("p", ONE_GPU));
    assertThat(simulate(cluster, "--inflation=1").events())
        .hasSize(8)
        .allMatch(event -> event.endsWith(" n1"));
    Finished stream =
        Cli.run(
            "simulate", "--cluster", cluster, QUEUED, "--default-duration=1h", "--inflation=0.1");
    assertThat(stream.err()).contains("0.125 of GPU capacity");
  }

  @Test
  void appsPreemptOrWarnThatTheyCould() throws IOException {
    Path app =
        file(pod("high, labels: {scheduling.x-k8s.io/pod-group: g}", "priority: 9, " + ALL_GPUS));
    Path cluster = file(NODE, pod("low", ONE_GPU));
    assertThat(simulate(cluster, "--apps", app, "--preemption=none").warnings())
        .contains("without preemption: priority, pod high");
    assertThat(simulate(cluster, "--apps", app).events())
        .containsExactly("arrive low n1", "preempt low n1", "arrive low", "arrive high n1");
  }

  @Test
  void aTracesNodesHaveSimonsModelLabelAndRoomOnTheirDisks() throws IOException {
    Path nodes =
        Files.writeString(
            folder.resolve("nodes.csv"), "sn,cpu_milli,memory_mib,gpu,model\na,8000,1024,2,T4\n");
    Path pods =
        file(
            pod("card", "nodeSelector: {alibabacloud.com/gpu-card-model: T4}, " + ONE_GPU),
            pod("disk", containers("limits: {ephemeral-storage: 1Ti}")));
    assertThat(simulate(nodes, "--workload", pods).events())
        .containsExactly("arrive card a", "arrive disk a");
  }

  @Test
  void theQueueWarnsOfLostPodsAndOfPreemption() throws IOException {
    Path cluster =
        file(
            NODE,
            SECOND,
            pod("x", "nodeName: n1, " + ALL_GPUS),
            pod("y", "nodeName: n2, " + ONE_GPU),
            pod("high", "priority: 9, " + ALL_GPUS));
    assertThat(simulate(cluster, QUEUED, "--remove-nodes=n1", "--preemption=none").warnings())
        .contains("1 DaemonSet or displaced pod(s) found no room", "the first is x")
        .contains("without preemption: priority, pod high");
  }

  @Test
  void aContainersGpuMilliIsWarnedOf() {
    String share = pod("p", containers("limits: {alibabacloud.com/gpu-milli: 500}"));
    assertThat(Samples.onNode(share).cluster().warnings())
        .singleElement()
        .asString()
        .contains("Pod default/p", "gpu-milli", "ignored");
  }

  @Test
  void aStorageClassIsWarnedOfOnlyIfItIsMissing() throws IOException {
    String set =
        controller(
            "StatefulSet",
            "db",
            "volumeClaimTemplates: [{metadata: {name: d}, spec: {storageClassName: gp3}}]");
    Seen missing = simulate(file(NODE, set));
    assertThat(missing.events()).containsExactly("arrive db-0");
    assertThat(missing.warnings()).contains("storageClassName: 'gp3' is not in the input");
    assertThat(
            Samples.onNode(set, object("StorageClass", "gp3", "provisioner: csi.test"))
                .cluster()
                .warnings())
        .isEmpty();
  }

  private static ClusterObjects objects(int maxUnavailable, String labels) {
    return Samples.onNode(
            object(
                "PodDisruptionBudget",
                "b",
                "spec: {selector: {}, maxUnavailable: " + maxUnavailable + "}"),
            object("Service", "s", "spec: {selector: {" + labels + "}}"),
            object("Namespace", "team, labels: {" + labels + "}", "spec: {}"))
        .cluster()
        .objects();
  }

  private static String created(int day) {
    return ", creationTimestamp: '2025-01-0" + day + "T00:00:00Z'";
  }

  private Path file(String... objects) throws IOException {
    return Files.writeString(
        folder.resolve("in-" + files++ + ".yaml"), String.join("\n---\n", objects));
  }

  private static Seen simulate(Path cluster, Object... flags) {
    List<Object> args =
        new ArrayList<>(List.of("simulate", "--cluster", cluster, "--placements", "-"));
    args.addAll(List.of(flags));
    Finished finished = Cli.run(args.toArray());
    assertThat(finished.status()).as(finished.err()).isZero();
    List<String> events =
        finished
            .out()
            .lines()
            .skip(1)
            .map(line -> line.split(",", -1))
            .map(cells -> (cells[2] + " " + cells[3] + " " + cells[5]).strip())
            .toList();
    return new Seen(events, finished.err());
  }
}
