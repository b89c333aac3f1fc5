package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.controller;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.onNode;
import static org.gpusweep.input.kube.Samples.ownedBy;
import static org.gpusweep.input.kube.Samples.placed;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.read;
import static org.gpusweep.input.kube.Samples.run;

import java.util.Map;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Workload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes, resident pods, and workloads beside a cluster. */
class ClustersTest {
  private static final String BOUND = "nodeName: n1, " + ONE_GPU;
  private static final String ROOM =
      "allocatable: {cpu: 8, memory: 8Gi, pods: 9, nvidia.com/gpu: 2}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spec: {unschedulable: true}, status: {%s}",
        "status: {%s, conditions: [{type: Ready, status: 'False'}]}",
        "status: {%s, conditions: [{type: Ready, status: Unknown}]}",
        "status: {%s, conditions: [{type: DiskPressure, status: True}]}",
        "spec: {taints: [{key: k, effect: NoExecute}]}, status: {%s}"
      })
  void aClosedNodeKeepsItsPodsAndTakesOnlyThoseThatTolerateIt(String body) {
    Manifests read =
        read(
            object("Node", "n1", body.formatted(ROOM)),
            pod("resident", BOUND),
            pod("new", ONE_GPU),
            pod("tolerant", "tolerations: [{operator: Exists}], " + ONE_GPU));
    assertThat(placed(read, false))
        .containsExactly(entry("new", ""), entry("resident", "n1"), entry("tolerant", "n1"));
  }

  @Test
  void capacityStandsInOnlyWhereNothingIsAllocatable() {
    String capacity = "capacity: {cpu: 9, memory: 9Gi, pods: 9, nvidia.com/gpu: 4}";
    Manifests read =
        read(
            object("Node", "a", "status: {" + capacity + "}"),
            object("Node", "b", "status: {" + ROOM + ", " + capacity + "}"));
    assertThat(read.nodes()).extracting(n -> n.type().gpuCount()).containsExactly(4, 4);
    assertThat(read.nodes())
        .extracting(n -> NodeState.empty(n.type()).freeGpus())
        .containsExactly(4, 2);
  }

  @Test
  void onTheHostsNetworkContainerPortsClashButAnInitContainersDoNot() {
    String ports = "[{ports: [{containerPort: 80}]}]";
    Manifests read =
        onNode(
            pod("a", "hostNetwork: true, containers: " + ports),
            pod("b", "hostNetwork: true, containers: " + ports),
            pod("c", "containers: " + ports),
            pod("d", "hostNetwork: true, initContainers: " + ports + ", " + ONE_GPU));
    assertThat(placed(read, false))
        .containsExactly(entry("a", "n1"), entry("b", ""), entry("c", "n1"), entry("d", "n1"));
  }

  @Test
  void aClaimThatTheDumpLeftOutBlocksANewPodButNotARepackedOne() {
    String volume = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}], ";
    Manifests read = onNode(pod("new", volume + ONE_GPU), pod("old", volume + BOUND));
    assertThat(placed(read, true)).containsExactly(entry("new", ""), entry("old", "n1"));
    assertThat(read.cluster().warnings())
        .singleElement()
        .asString()
        .contains("Pod default/old", "'data'");
  }

  @Test
  void aPodOnAnUnknownNodeIsLeftOutOfAClusterAndPlacedAnewAsAWorkload() {
    String stray = pod("stray", "nodeName: gone, " + ONE_GPU);
    Cluster cluster = onNode(stray).cluster();
    assertThat(cluster.residents()).isEmpty();
    assertThat(cluster.warnings())
        .singleElement()
        .asString()
        .contains("Pod default/stray", "left out");
    Workload workload = read(stray).workloadBeside(cluster, null);
    assertThat(workload.pods()).extracting(Pod::pin).containsExactly(Pin.NONE);
    assertThat(workload.warnings()).singleElement().asString().contains("placed anew");
  }

  @Test
  void aDumpOfPodsBesideADumpOfNodesHasResidents() {
    Manifests nodes = onNode();
    Workload pods = read(pod("p", BOUND)).workloadBeside(nodes.cluster(), nodes);
    assertThat(run(nodes.cluster(), pods, false).rows(Placements.TABLE))
        .extracting(Event::kind)
        .containsExactly(Event.Kind.RESIDENT);
    assertThat(run(nodes.cluster(), pods, true).rows(Placements.TABLE))
        .extracting(Event::kind)
        .containsExactly(Event.Kind.ARRIVE);
  }

  @Test
  void oneDumpAsBothClusterAndWorkloadCountsEachPodOnceAndSaysSo() {
    Manifests dump =
        onNode(
            controller("ReplicaSet", "web", "replicas: 2"),
            pod("runs" + ownedBy("ReplicaSet", "web"), BOUND),
            pod("waits", ONE_GPU),
            controller("DaemonSet", "d", "minReadySeconds: 1"));
    Result result = run(dump.cluster(), dump.workloadBeside(dump.cluster(), dump), false);
    assertThat(result.rows(Placements.TABLE))
        .extracting(e -> e.pod().name())
        .containsExactlyInAnyOrder("runs", "d-n1", "waits", "web-0");
    assertThat(result.warnings())
        .anyMatch(w -> w.contains("Pod default/runs") && w.contains("counts once"));
  }

  @Test
  void aWorkloadSeesItsClustersLimitRangesAndClasses() {
    Manifests cluster =
        onNode(
            object(
                "LimitRange",
                "r",
                "spec: {limits: [{type: Container, defaultRequest: {memory: 1Ki}}]}"),
            object("PriorityClass", "high", "value: 9"),
            object("RuntimeClass", "vm", "overhead: {podFixed: {memory: 1Ki}}"));
    Workload workload =
        read(pod("p", "priorityClassName: high, runtimeClassName: vm, " + ONE_GPU))
            .workloadBeside(cluster.cluster(), cluster);
    assertThat(workload.pods())
        .extracting(p -> p.shape().memoryBytes(), p -> p.spec().priority())
        .containsExactly(tuple(2048L, 9));
    assertThat(workload.warnings()).isEmpty();
  }

  @Test
  void aWorkloadThatAddsNoPodsSaysSo() {
    Workload workload =
        read(controller("Deployment", "d", "replicas: 0")).workloadBeside(onNode().cluster(), null);
    assertThat(workload.warnings()).singleElement().asString().contains("add no pods");
  }

  @Test
  void manifestsAndTracesMixEitherWay() {
    Cluster trace =
        Traces.cluster(
            csv("sn,cpu_milli,memory_mib,gpu,model\na,8000,8192,1,T4\nb,8000,8192,1,A10\n"));
    Workload pods =
        read(pod("p", "nodeSelector: {nvidia.com/gpu.product: A10}, " + ONE_GPU))
            .workloadBeside(trace, null);
    assertThat(run(trace, pods, false).rows(Placements.TABLE))
        .extracting(Event::node)
        .containsExactly("b");
    Workload shares =
        Traces.workload(csv("name,cpu_milli,memory_mib,num_gpu,gpu_milli\np,1000,1,1,300\n"));
    assertThat(run(onNode().cluster(), shares, false).rows(Placements.TABLE))
        .extracting(Event::node)
        .containsExactly("n1");
  }

  @Test
  void budgetsServicesAndAttachLimitsReachTheModel() {
    String budget =
        object("PodDisruptionBudget", "%s", "spec: {minAvailable: '50%%', selector: {}}");
    Cluster cluster =
        onNode(
                budget.formatted("new"),
                budget.formatted("old").replace("policy/v1", "policy/v1beta1"),
                object("Service", "s", "spec: {selector: {app: a}}"),
                object(
                    "CSINode",
                    "n1",
                    "spec: {drivers: [{name: csi.test, allocatable: {count: 3}}]}"))
            .cluster();
    assertThat(cluster.objects().budgets())
        .extracting(DisruptionBudget::selector, b -> b.allowed(5, 5))
        .containsExactly(tuple(Selector.EVERYTHING, 2), tuple(Selector.NOTHING, 2));
    assertThat(cluster.objects().services())
        .extracting(s -> s.selector().matches(Map.of("app", "a")))
        .containsExactly(true);
    assertThat(cluster.nodes().get(0).traits().attachLimits())
        .containsExactly(entry("csi.test", 3));
  }

  private static Source csv(String text) {
    return Source.ofBytes("trace.csv", text.getBytes(UTF_8));
  }
}
