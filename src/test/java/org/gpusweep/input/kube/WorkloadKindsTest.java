package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.controller;
import static org.gpusweep.input.kube.Samples.names;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.onNode;
import static org.gpusweep.input.kube.Samples.ownedBy;
import static org.gpusweep.input.kube.Samples.placed;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.unbound;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What each kind of workload object adds, and which of its pods must start together. */
class WorkloadKindsTest {
  private static final String POD = "{spec: {" + ONE_GPU + "}}";
  private static final String BOUND = "nodeName: n1, " + ONE_GPU;
  private static final String QUEUED = "j, labels: {kueue.x-k8s.io/queue-name: main}";
  private static final String ROLES =
      "pytorchReplicaSpecs: {Master: {template: POD}, Worker: {replicas: 3, template: POD}}";
  private static final String RAY =
      "headGroupSpec: {template: POD}, workerGroupSpecs: [{groupName: g, replicas: 9, minReplicas: 1, maxReplicas: 2, numOfHosts: 2, template: POD}]";
  private static final String JOBS =
      "replicatedJobs: [{name: node, replicas: 2, template: {metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}},"
          + " spec: {parallelism: 5, completions: 2, template: POD}}}]";
  static final String RUNTIME =
      custom(
          "ClusterTrainingRuntime",
          "torch",
          "mlPolicy: {numNodes: 2}, template: {spec: {" + JOBS + "}}");

  static String custom(String kind, String metadata, String spec) {
    String object =
        object(kind.replace("Volcano", ""), metadata, "spec: {" + spec.replace("POD", POD) + "}");
    return kind.equals("VolcanoJob")
        ? object.replace("batch/v1", "batch.volcano.sh/v1alpha1")
        : object;
  }

  /** A kind, a spec, its pods, and how many of them must start together. */
  static Stream<Arguments> kinds() {
    return Stream.of(
        Arguments.of("PyTorchJob", ROLES, "master-0 worker-0 worker-1 worker-2", 4),
        Arguments.of(
            "PyTorchJob",
            ROLES + ", elasticPolicy: {minReplicas: 2}",
            "master-0 worker-0 worker-1 worker-2",
            2),
        Arguments.of(
            "MPIJob",
            "mpiReplicaSpecs: {Launcher: {template: POD}, Worker: {replicas: 2, template: POD}}, runPolicy: {schedulingPolicy: {minAvailable: 2}}",
            "launcher-0 worker-0 worker-1",
            2),
        Arguments.of("JobSet", JOBS, "node-0 node-1 node-2 node-3", 4),
        Arguments.of("TrainJob", "runtimeRef: {name: torch}", "node-0 node-1", 2),
        Arguments.of(
            "TrainJob",
            "runtimeRef: {name: torch}, trainer: {numNodes: 3}",
            "node-0 node-1 node-2",
            3),
        Arguments.of("RayCluster", RAY, "g-0 g-1 g-2 g-3 head-0", 3),
        Arguments.of(
            "RayJob", "rayClusterSpec: {" + RAY + "}", "g-0 g-1 g-2 g-3 head-0 submitter-0", 3),
        Arguments.of(
            "RayJob",
            "submissionMode: HTTPMode, rayClusterSpec: {" + RAY + "}",
            "g-0 g-1 g-2 g-3 head-0",
            3),
        Arguments.of(
            "LeaderWorkerSet",
            "replicas: 2, leaderWorkerTemplate: {size: 2, workerTemplate: POD}",
            "0-leader-0 0-worker-0 1-leader-0 1-worker-0",
            2),
        Arguments.of(
            "VolcanoJob",
            "tasks: [{name: a, replicas: 3, minAvailable: 1, template: POD}, {name: b, replicas: 1, template: POD}]",
            "a-0 a-1 a-2 b-0",
            2));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void anObjectAddsItsPodsAsAGang(String kind, String spec, String names, int quorum) {
    Manifests read = onNode(custom(kind, "j", spec), RUNTIME);

    List<Pod> pods = read.unbound().pods();
    assertThat(String.join(" ", names(pods)).replace("j-", "")).isEqualTo(names);
    assertThat(pods).extracting(pod -> pod.spec().gang().minMember()).containsOnly(quorum);
    assertThat(pods.stream().map(pod -> pod.spec().gang().name()).distinct())
        .hasSize(kind.equals("LeaderWorkerSet") ? 2 : 1);
    assertThat(pods)
        .extracting(pod -> pod.spec().controller())
        .containsOnly(kind.replace("Volcano", "") + "/j");
    assertThat(read.cluster().warnings()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void anObjectAddsOnlyThePodsThatItLacksEvenIfNoOwnerLeadsToIt(String kind, String spec) {
    List<Pod> all = onNode(custom(kind, "j", spec), RUNTIME).unbound().pods();
    List<String> objects = new ArrayList<>(List.of(custom(kind, "j", spec), RUNTIME));
    for (Pod pod : all.subList(1, all.size())) {
      String labels =
          pod.labels().entrySet().stream()
              .map(label -> label.getKey() + ": '" + label.getValue() + "'")
              .collect(Collectors.joining(", "));
      objects.add(
          pod(
              "real-" + pod.name() + ", labels: {" + labels + "}" + ownedBy("Job", "left-out"),
              BOUND));
    }

    assertThat(onNode(objects.toArray(String[]::new)).unbound().pods()).containsExactly(all.get(0));
  }

  @Test
  void aSuspendedObjectIsDemandOnlyInAQueueWhereAllItsPodsGoTogether() {
    String spec = ROLES + ", elasticPolicy: {minReplicas: 2}, runPolicy: {suspend: true}";

    assertThat(unbound(custom("PyTorchJob", "j", spec))).isEmpty();
    assertThat(onNode(custom("PyTorchJob", QUEUED, spec)).unbound().pods())
        .hasSize(4)
        .extracting(
            pod -> pod.spec().gang().minMember(), pod -> pod.spec().rules().control().queue())
        .containsOnly(tuple(4, "main"));
  }

  @Test
  void anObjectThatHasEndedAddsNothing() {
    String job =
        custom("PyTorchJob", "j", ROLES)
            .replaceFirst("}$", ", status: {conditions: [{type: Succeeded, status: '%s'}]}}");

    assertThat(unbound(job.formatted("True"))).isEmpty();
    assertThat(unbound(job.formatted("False"))).hasSize(4);
  }

  @Test
  void theJobsOfATrainJobsJobSetStandForItAndShareItsGangAndQueue() {
    List<Pod> pods =
        onNode(
                custom("TrainJob", QUEUED, "runtimeRef: {name: torch}, suspend: true"),
                RUNTIME,
                custom("JobSet", "j" + ownedBy("TrainJob", "j"), "suspend: true, " + JOBS),
                controller("Job", "j-a" + ownedBy("JobSet", "j"), "suspend: true, parallelism: 2"),
                controller("Job", "j-b" + ownedBy("JobSet", "j"), "suspend: true"))
            .unbound()
            .pods();

    assertThat(names(pods)).containsExactly("j-a-0", "j-a-1", "j-b-0");
    assertThat(pods)
        .extracting(
            pod -> pod.spec().gang(),
            pod -> pod.spec().controller(),
            pod -> pod.spec().rules().control().queue())
        .containsOnly(tuple(new Gang("default/j", 3), "TrainJob/j", "main"));
  }

  @Test
  void aLaunchersJobDoesNotAddItsPodASecondTime() {
    assertThat(
            unbound(
                custom(
                    "MPIJob",
                    "j",
                    "mpiReplicaSpecs: {Launcher: {template: POD}, Worker: {template: POD}}"),
                controller("Job", "j-launcher" + ownedBy("MPIJob", "j"), "parallelism: 1")))
        .containsExactly("j-launcher-0", "j-worker-0");
  }

  @Test
  void aTrainJobsResourcesReplaceThoseOfItsRuntimeForItAlone() {
    Manifests read =
        onNode(
            custom(
                "TrainJob",
                "big",
                "runtimeRef: {name: torch}, trainer: {numNodes: 1, resourcesPerNode: {limits: {nvidia.com/gpu: 4}}}"),
            custom("TrainJob", "lost", "runtimeRef: {name: torch, kind: TrainingRuntime}"),
            custom("TrainJob", "usual", "runtimeRef: {name: torch}, trainer: {numNodes: 1}"),
            RUNTIME);

    assertThat(read.unbound().pods())
        .extracting(pod -> pod.shape().gpuCount())
        .containsExactly(4, 1);
    assertThat(read.cluster().warnings())
        .singleElement()
        .asString()
        .contains("TrainingRuntime default/torch is not in the input");
  }

  @Test
  void kueuesGateOnlySaysThatAPodGroupWaitsInItsQueue() {
    String metadata =
        ", labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: g}, annotations: {kueue.x-k8s.io/pod-group-total-count: '%s'}";
    String gated = "schedulingGates: [{name: kueue.x-k8s.io/admission}], " + ONE_GPU;
    IntFunction<Manifests> ofSize =
        size ->
            onNode(
                pod("a" + metadata.formatted(size), gated),
                pod("b" + metadata.formatted(size), gated));

    assertThat(placed(ofSize.apply(2), false)).containsExactly(entry("a", "n1"), entry("b", "n1"));
    assertThat(placed(ofSize.apply(3), false)).containsExactly(entry("a", ""), entry("b", ""));
  }
}
