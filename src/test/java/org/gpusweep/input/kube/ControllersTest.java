package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.gpusweep.input.kube.Samples.NODE;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.controller;
import static org.gpusweep.input.kube.Samples.names;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.onNode;
import static org.gpusweep.input.kube.Samples.only;
import static org.gpusweep.input.kube.Samples.ownedBy;
import static org.gpusweep.input.kube.Samples.placed;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.read;
import static org.gpusweep.input.kube.Samples.template;
import static org.gpusweep.input.kube.Samples.unbound;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Storage;
import org.gpusweep.model.UnmadePods;
import org.gpusweep.model.Workload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ControllersTest {
  private static final String BOUND = "nodeName: n1, " + ONE_GPU;

  @ParameterizedTest
  @ValueSource(strings = {"Deployment", "ReplicaSet", "StatefulSet"})
  void aControllerAddsOnlyThePodsThatItLacks(String kind) {
    String owned = ownedBy(kind, "web");
    assertThat(
            unbound(
                pod("web-0" + owned, BOUND),
                object("Pod", "crashed" + owned, "spec: {" + BOUND + "}, status: {phase: Failed}"),
                pod("web-1, namespace: other" + owned, BOUND),
                controller(kind, "web", "replicas: 3")))
        .containsExactly("web-1", "web-2");
  }

  @Test
  void aDeploymentCountsThePodsOfAllItsReplicaSetsEvenWhenTheDumpLacksThose() {
    String web = controller("Deployment", "web", "replicas: 3");
    String a = pod("a, labels: {pod-template-hash: old}" + ownedBy("ReplicaSet", "web-old"), BOUND);
    String b = pod("b, labels: {pod-template-hash: new}" + ownedBy("ReplicaSet", "web-new"), BOUND);
    String old = controller("ReplicaSet", "web-old" + ownedBy("Deployment", "web"), "replicas: 9");
    assertThat(unbound(web, a, b)).containsExactly("web-0");
    assertThat(unbound(a, old, b, web)).containsExactly("web-0");
  }

  @Test
  void aTerminatingPodHoldsItsRoomButIsReplacedAndOneOfAnEarlierOwnerDoesNotCount() {
    Manifests read =
        onNode(
            controller("ReplicaSet", "web, uid: now", "replicas: 2"),
            pod(
                "going, deletionTimestamp: '2024-01-01T00:00:00Z'" + ownedBy("ReplicaSet", "web"),
                BOUND),
            pod("gone, deletionTimestamp: '2024-01-01T00:00:00Z'", ONE_GPU),
            pod("stale, ownerReferences: [{kind: ReplicaSet, name: web, uid: then}]", BOUND));
    assertThat(names(read.cluster().residents())).containsExactly("going", "stale");
    assertThat(names(read.unbound().pods())).containsExactly("web-0", "web-1");
  }

  @Test
  void newPodsTakeTheTemplatesLabelsAndTheRunningHashIntoTheirMatchLabelKeys() {
    String spec =
        "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule,"
            + " labelSelector: {}, matchLabelKeys: [pod-template-hash]}], "
            + ONE_GPU;
    String set = template("a", spec).replace("app: a", "app: a, pod-template-hash: h1");
    Pod pod =
        only(
            object("Deployment", "web, labels: {team: x}", "spec: {" + template("a", spec) + "}"),
            object("ReplicaSet", "web-h1" + ownedBy("Deployment", "web"), "spec: {" + set + "}"));
    assertThat(pod.labels()).containsExactly(entry("app", "a"), entry("pod-template-hash", "h1"));
    assertThat(pod.spec().rules().spread().get(0).selector())
        .isEqualTo(Selector.of(Map.of("pod-template-hash", "h1")));
    assertThat(pod.spec().rules().owner()).isEqualTo(Selector.of(pod.labels()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "suspend: false; ; 1",
        "parallelism: 3, completions: 9; ; 3",
        "parallelism: 2000000000, completions: 2; ; 2",
        "parallelism: 3, completions: 9; succeeded: 7; 2",
        "parallelism: 3; succeeded: 1; 0",
        "parallelism: 3, suspend: true; ; 0",
        "parallelism: 3; conditions: [{type: Failed, status: 'True'}]; 0",
        "parallelism: 3; conditions: [{type: Complete, status: 'False'}]; 3"
      })
  void aJobRunsItsParallelismUpToTheCompletionsLeft(String spec, String status, int pods) {
    String body = "spec: {%s, template: {spec: {%s}}}, status: {%s}";
    assertThat(unbound(object("Job", "j", body.formatted(spec, ONE_GPU, Item.text(status)))))
        .hasSize(pods);
  }

  @Test
  void aCronJobRunsOneJobUnlessItIsSuspendedOrHasAnActiveOne() {
    String cron =
        object(
                "CronJob",
                "c",
                "spec: {suspend: %s, jobTemplate: {spec: {parallelism: 2, template: {spec: {"
                    + ONE_GPU
                    + "}}}}}, status: {active: [%s]}")
            .replace("batch/v1", "batch/v1beta1");
    assertThat(unbound(cron.formatted(false, ""))).containsExactly("c-0", "c-1");
    assertThat(unbound(cron.formatted(true, ""))).isEmpty();
    assertThat(unbound(cron.formatted(false, "{name: c-1}"))).isEmpty();
    assertThat(
            unbound(
                cron.formatted(false, ""),
                controller("Job", "run" + ownedBy("CronJob", "c"), "parallelism: 1")))
        .containsExactly("run-0");
  }

  @Test
  void aCronJobThatAClusterHoldsAddsNothingButSaysSoIfItAsksForGpus() {
    Manifests read =
        onNode(
            object(
                "CronJob",
                "c, uid: u",
                "spec: {schedule: '0 0 1 1 *', jobTemplate: {spec: {template: {spec: {"
                    + ONE_GPU
                    + "}}}}}"));

    assertThat(read.unbound().pods()).isEmpty();
    assertThat(read.cluster().warnings()).singleElement().asString().contains("has yet to start");
  }

  @Test
  void anIndexedJobMakesItsLowestOpenIndexesAndKeepsTheRestForLater() {
    String body =
        "spec: {completionMode: Indexed, completions: 9, parallelism: 3, template: {spec: {%s}}}, status: {succeeded: 3, completedIndexes: '0,2-3', failedIndexes: '4'}";
    Workload pods =
        onNode(
                object("Job", "j", body.formatted(ONE_GPU)),
                pod(
                    "runs, labels: {" + JobState.INDEX_LABEL + ": '5'}" + ownedBy("Job", "j"),
                    BOUND))
            .unbound();

    assertThat(pods.pods())
        .extracting(Pod::name, pod -> pod.labels().get(JobState.INDEX_LABEL))
        .containsExactly(tuple("j-1", "1"), tuple("j-6", "6"));
    assertThat(pods.unmade()).extracting(UnmadePods::count).containsExactly(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "podReplacementPolicy: TerminatingOrFailed; 1",
        "podReplacementPolicy: Failed; 0",
        "podFailurePolicy: {rules: [{action: Ignore}]}; 0",
        "managedBy: kubernetes.io/job-controller; 1",
        "managedBy: kueue.x-k8s.io/multikueue; 0",
        "activeDeadlineSeconds: 3601; 1",
        "activeDeadlineSeconds: 3600; 0"
      })
  void aJobReplacesATerminatingPodOnlyIfItMay(String setting, int pods) {
    String body = "spec: {%s, template: {spec: {%s}}}, status: {startTime: '2024-01-01T00:00:00Z'}";
    String going =
        "going, creationTimestamp: '2024-01-01T01:00:00Z', deletionTimestamp: '2024-01-02T00:00:00Z'";

    assertThat(
            unbound(
                object("Job", "j", body.formatted(setting, ONE_GPU)),
                pod(going + ownedBy("Job", "j"), BOUND)))
        .hasSize(pods);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "strategy: {}; 2",
        "strategy: {rollingUpdate: {maxSurge: 0}}; 1",
        "strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 0}}; 3",
        "strategy: {rollingUpdate: {maxSurge: 100%, maxUnavailable: 50%}}; 4",
        "strategy: {type: Recreate}; 0",
        "paused: true; 0"
      })
  void aNewTemplateSurgesBesideFourOldPods(String strategy, int pods) {
    List<String> objects = new ArrayList<>();
    objects.add(
        controller("Deployment", "web", "replicas: 4, " + strategy).replace("app:1", "app:2"));
    objects.add(controller("ReplicaSet", "old" + ownedBy("Deployment", "web"), "replicas: 4"));
    IntStream.range(0, 4)
        .forEach(i -> objects.add(pod("old-" + i + ownedBy("ReplicaSet", "old"), BOUND)));

    assertThat(unbound(objects.toArray(String[]::new))).hasSize(pods);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "spec: {hard: {requests.nvidia.com/gpu: 3}}; 2",
        "spec: {hard: {requests.nvidia.com/gpu: 3}}, status: {used: {requests.nvidia.com/gpu: 2}}; 1",
        "spec: {hard: {limits.cpu: 2500m}}; 1",
        "spec: {hard: {count/pods: 4}}; 3",
        "spec: {hard: {requests.memory: 1Ti}}; 0",
        "spec: {hard: {pods: 0}, scopes: [BestEffort]}; 5",
        "spec: {hard: {pods: 1}, scopes: [NotTerminating]}; 0",
        "spec: {hard: {pods: 1}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [usual]}]}}; 1"
      })
  void aQuotaLetsAsManyOfFivePodsBeMadeAsFitBesideOneThatIsPending(String quota, int pods) {
    Workload made =
        onNode(
                object("ResourceQuota", "q", quota),
                object("PriorityClass", "usual", "value: 5, globalDefault: true"),
                pod("pending, uid: u", ONE_GPU),
                controller("Deployment", "web", "replicas: 5"))
            .unbound();

    assertThat(made.pods()).hasSize(1 + pods);
    assertThat(made.unmade()).hasSize(5 - pods);
  }

  @Test
  void aJobThatIsSuspendedInAQueueIsAGangThatWaitsThere() {
    List<Pod> pods =
        onNode(
                controller(
                    "Job",
                    "j, labels: {kueue.x-k8s.io/queue-name: main}",
                    "suspend: true, parallelism: 2"))
            .unbound()
            .pods();

    assertThat(pods)
        .hasSize(2)
        .extracting(pod -> pod.spec().gang(), pod -> pod.spec().rules().control().queue())
        .containsOnly(tuple(new Gang("default/j", 2), "main"));
  }

  @Test
  void aStatefulSetsPodsGetTheirOrdinalsAndOwnClaimsOfTheDefaultClass() {
    Manifests read =
        onNode(
            controller(
                "StatefulSet",
                "db",
                "replicas: 2, ordinals: {start: 5}, volumeClaimTemplates: [{metadata: {name: data}, status: {phase: Pending}}]"),
            object(
                "StorageClass",
                "fast, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}",
                "provisioner: csi.test, volumeBindingMode: WaitForFirstConsumer"));
    assertThat(read.cluster().objects().storage().claims().values())
        .extracting(Storage.Claim::name, Storage.Claim::storageClass)
        .containsExactly(tuple("data-db-5", "fast"), tuple("data-db-6", "fast"));
    assertThat(read.unbound().pods().get(1).spec().startup().claims()).containsExactly("data-db-6");
    assertThat(placed(read, false)).containsExactly(entry("db-5", "n1"), entry("db-6", "n1"));
  }

  @Test
  void aDaemonSetAddsAPodOnlyWhereNoneRunsOrWaitsAndItsPodsSurviveARepack() {
    String owned = ownedBy("DaemonSet", "d");
    String waits =
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms:"
            + " [{matchFields: [{key: metadata.name, operator: In, values: [n2]}]}]}}}, ";
    Manifests read =
        onNode(
            NODE.replace("n1", "n2"),
            NODE.replace("n1", "n3"),
            controller("DaemonSet", "d", "minReadySeconds: 1"),
            pod("runs" + owned, BOUND),
            pod("waits" + owned, waits + ONE_GPU),
            pod("etcd, annotations: {kubernetes.io/config.mirror: x}", BOUND));
    assertThat(placed(read, true))
        .containsExactly(
            entry("d-n3", "n3"), entry("etcd", "n1"), entry("runs", "n1"), entry("waits", "n2"));
    assertThat(read.cluster().residents()).noneMatch(Pod::isOrdinary);
  }

  @Test
  void theOrderOfObjectsChangesNothingAndNamesStayDistinct() {
    List<String> objects =
        new ArrayList<>(
            List.of(
                controller("Deployment", "a", "replicas: 2"),
                controller("StatefulSet", "a", "replicas: 2"),
                controller("Job", "a", "parallelism: 2"),
                pod("a-3", ONE_GPU),
                pod("x", ONE_GPU).replace("name: x", "generateName: a-"),
                object("ReplicationController", "a", "spec: {template: {spec: {" + ONE_GPU + "}}}"),
                object(
                    "LimitRange", "r", "spec: {limits: [{type: Container, min: {memory: 1Ki}}]}"),
                object("PriorityClass", "usual", "value: 5, globalDefault: true")));
    List<Pod> expected = onNode(objects.toArray(String[]::new)).unbound().pods();
    assertThat(names(expected)).hasSize(9).doesNotHaveDuplicates();
    for (int seed = 0; seed < 20; seed++) {
      Collections.shuffle(objects, new Random(seed));
      assertThat(onNode(objects.toArray(String[]::new)).unbound().pods()).isEqualTo(expected);
    }
  }

  @Test
  void equalPodsShareOneShapeAndOneSpec() {
    List<Pod> pods =
        onNode(pod("a, labels: {x: y}", ONE_GPU), pod("b, labels: {x: y}", ONE_GPU))
            .unbound()
            .pods();
    assertThat(pods.get(0).shape()).isSameAs(pods.get(1).shape());
    assertThat(pods.get(0).spec()).isSameAs(pods.get(1).spec());
  }

  @Test
  void tooManyReplicasAreRefusedBeforeAnyIsMade() {
    assertThatThrownBy(
            () ->
                unbound(
                    controller("Deployment", "a", "replicas: 3000000"),
                    controller("Deployment", "b", "replicas: 3000000")))
        .hasMessage("in.yaml:3: spec.replicas: more than the limit of 5,000,000 pods");
  }

  @Test
  void aGangTakesItsSizeFromItsPodGroupAndStartUpComesFromTheManifest() {
    Manifests read =
        onNode(
            pod(
                "a, labels: {scheduling.x-k8s.io/pod-group: g}",
                "securityContext: {fsGroup: 0, fsGroupChangePolicy: OnRootMismatch}, initContainers: [{image: 'host:5000/x'}],"
                    + " containers: [{image: 'y:1'}, {image: 'z:latest', imagePullPolicy: Never}, {image: 'w@sha256:ab'}]"),
            pod("b, annotations: {scheduling.k8s.io/group-name: v}", ONE_GPU),
            object("PodGroup", "g", "spec: {minMember: 2}"),
            "{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: v}, spec: {minMember: 4, queue: q}}");
    List<Pod> pods = read.unbound().pods();
    assertThat(pods)
        .extracting(p -> p.spec().gang())
        .containsExactly(new Gang("default/g", 2), new Gang("default/v", 4));
    Startup startup = pods.get(0).spec().startup();
    assertThat(startup.images())
        .extracting(Startup.Image::pullAlways)
        .containsExactly(true, false, false, false);
    assertThat(startup.fsGroup() && startup.onRootMismatch()).isTrue();
    assertThat(read.cluster().warnings()).isEmpty();
  }
}
