package org.gpusweep.study.simon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class SnapshotsTest {
  private static final String NODE =
      """
      ---
      kind: Node
      apiVersion: v1
      metadata: {name: %s, labels: {zone: z%d, nvidia.com/gpu.product: T4, kubernetes.io/hostname: %s}}
      spec: {%s}
      status: {allocatable: {cpu: 16, memory: 64Gi, pods: 30, nvidia.com/gpu: 4, example.com/nic: 2}}
      """;

  private static final String WORKLOAD =
      """
      ---
      kind: Pod
      apiVersion: v1
      metadata: {name: resident, namespace: ml}
      spec:
        nodeName: cordoned
        containers: [{name: c, image: i, resources: {limits: {cpu: 20, nvidia.com/gpu: 2}}}]
      ---
      kind: DaemonSet
      apiVersion: apps/v1
      metadata: {name: agent}
      spec: {template: {spec: {containers: [{name: a, image: i}, {name: b, image: i}]}}}
      ---
      kind: Deployment
      apiVersion: apps/v1
      metadata: {name: z-cache}
      spec:
        replicas: 3
        template:
          metadata: {labels: {app: cache, odd: "y", "on": "1e3"}}
          spec:
            priority: 9
            nodeSelector: {nvidia.com/gpu.product: T4}
            tolerations: [{key: team, value: ml, effect: NoSchedule}, {key: other, operator: Exists}]
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: NotIn, values: [z9]}]}]
                preferredDuringSchedulingIgnoredDuringExecution:
                - {weight: 5, preference: {matchFields: [{key: metadata.name, operator: In, values: [n1]}]}}
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}, namespaceSelector: {}}
            containers:
            - name: c
              image: i
              ports: [{containerPort: 80, hostPort: 8080}]
              resources: {limits: {cpu: 1500m, memory: 1G, nvidia.com/gpu: 2, example.com/nic: 1}}
            - {name: unstated, image: i}
      ---
      kind: Deployment
      apiVersion: apps/v1
      metadata: {name: a-serve}
      spec:
        replicas: 40
        template:
          metadata: {labels: {app: serve}, annotations: {gpu-fraction: "0.3"}}
          spec:
            affinity:
              podAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: zone, labelSelector: {matchLabels: {app: cache}}}
            topologySpreadConstraints:
            - {topologyKey: zone, maxSkew: 2, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor,
               labelSelector: {matchLabels: {app: serve}}}
            containers: [{name: c, image: i, resources: {requests: {cpu: 1}}}]
      """;

  private record Ended(Moment moment, List<Pod> unplaced) {}

  @Test
  void podsFromATraceReadBackOntoTheSameDevicesUnderAnotherPolicyAndSeed() throws IOException {
    int unplaced = 0;
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed);
      Cluster cluster = asTrace(RandomInputs.cluster(random, 12));
      Ended first =
          run(
              Setup.of(cluster, RandomInputs.workload(random, 60, 15))
                  .policy(Policy.of("random"))
                  .inflation(1.2)
                  .replay(seed % 2 == 0 ? ReplayMode.FILL : ReplayMode.EVENTS)
                  .seed(seed));
      Workload snapshot = manifests(yaml(first)).workloadBeside(cluster, null);
      assertSameState(run(Setup.of(cluster, snapshot).replay(ReplayMode.EVENTS)), first);
      unplaced += first.unplaced().size();
    }
    assertThat(unplaced).isPositive();
  }

  @Test
  void podsFromManifestsReadBackOntoTheSameDevicesWithTheirRules() throws IOException {
    String nodes =
        NODE.formatted("n1", 1, "n1", "")
            + NODE.formatted("n2", 2, "another-name", "")
            + NODE.formatted(
                "tainted", 1, "tainted", "taints: [{key: team, value: ml, effect: NoSchedule}]")
            + NODE.formatted("cordoned", 2, "cordoned", "unschedulable: true");
    Manifests given = manifests(nodes + WORKLOAD);
    for (int seed = 0; seed < 4; seed++) {
      Ended first =
          run(Setup.of(given.cluster(), given.unbound()).policy(Policy.of("random")).seed(seed));
      assertThat(first.moment().placed()).hasSizeGreaterThan(15);
      assertThat(first.unplaced()).isNotEmpty();

      Manifests snapshot = manifests(nodes + yaml(first));
      Ended again = run(Setup.of(snapshot.cluster(), snapshot.unbound()));
      assertSameState(again, first);
      assertThat(again.moment().placed().stream().map(SnapshotsTest::whatIsKept))
          .containsExactlyElementsOf(
              first.moment().placed().stream().map(SnapshotsTest::whatIsKept).toList());
    }
  }

  @Test
  void csvRowsHoldMibWhatIsLeftAndEveryDevice() {
    Node node = Node.of("big", NodeType.of(7500, 64L << 30, 9, "T4"));
    List<Pod> pods =
        List.of(
            Pod.of("a", PodShape.of(1000, 2L << 30, 8, 1000)),
            Pod.of("b", PodShape.of(500, 1L << 30, 1, 450)));
    Moment moment = run(Setup.of(Cluster.of(List.of(node)), Workload.of(pods))).moment();
    List<String> rows = new ArrayList<>();
    CsvSnapshots.nodes(
        moment, row -> rows.add(row.stream().map(String::valueOf).collect(joining(","))));
    CsvSnapshots.pods(
        moment, row -> rows.add(row.stream().map(String::valueOf).collect(joining(","))));

    assertThat(rows.get(0))
        .endsWith("_7,gpu_milli_left,gpu_mem_mib_left,gpu_milli_left_8,gpu_mem_mib_left_8");
    assertThat(rows.get(1))
        .isEqualTo(
            "big,,T4,7.5,9,65536,15109,2,6000,62464," + "0,0,".repeat(8) + "550,8309,550,8309");
    assertThat(rows.subList(3, 5))
        .containsExactly(
            "a,,,1000,2048,8,0-1-2-3-4-5-6-7,100,1000,T4,15109,15109,<none>,",
            "b,,,500,1024,1,8,45,450,T4,15109,6799,<none>,");
  }

  private static void assertSameState(Ended again, Ended first) {
    assertThat(again.moment().nodes()).isEqualTo(first.moment().nodes());
    assertThat(places(again)).isEqualTo(places(first));
    assertThat(again.unplaced().stream().map(Pod::name))
        .containsExactlyInAnyOrderElementsOf(first.unplaced().stream().map(Pod::name).toList());
  }

  private static List<String> places(Ended ended) {
    return ended.moment().placed().stream()
        .map(placed -> placed.pod().name() + " " + placed.node().name() + " " + placed.gpuIndex())
        .toList();
  }

  private static List<Object> whatIsKept(Moment.Placed placed) {
    Pod pod = placed.pod().unpinned();
    return List.of(
        pod.namespace(),
        pod.shape(),
        pod.labels(),
        pod.spec().role(),
        pod.spec().priority(),
        pod.spec().rules().toBuilder().owner(Selector.EVERYTHING).build());
  }

  private static Ended run(Setup settings) {
    List<Moment> moments = new ArrayList<>();
    Listener observer =
        new Listener() {
          @Override
          public void finished(String phase, LiveCluster cluster) {
            moments.add(Moment.of(cluster));
          }
        };
    Result result = new Simulator(Registry.builtIn()).run(settings.build(), Set.of(), observer);
    return new Ended(moments.get(0), result.find(Totals.FIGURES).unplaced());
  }

  private static String yaml(Ended ended) throws IOException {
    StringWriter out = new StringWriter();
    PodManifests.write(ended.moment(), ended.unplaced(), out);
    return out.toString();
  }

  private static Manifests manifests(String text) {
    return Manifests.read(Source.ofBytes("objects.yaml", text.getBytes(UTF_8)));
  }

  private static Cluster asTrace(Cluster cluster) {
    StringBuilder csv = new StringBuilder("sn,cpu_milli,memory_mib,gpu,model\n");
    for (Node node : cluster.nodes()) {
      NodeType type = node.type();
      csv.append(node.name() + "," + type.cpuMilli() + "," + (type.memoryBytes() >> 20))
          .append("," + type.gpuCount() + "," + type.gpuModel() + "\n");
    }
    return Traces.cluster(Source.ofBytes("nodes.csv", csv.toString().getBytes(UTF_8)));
  }
}
