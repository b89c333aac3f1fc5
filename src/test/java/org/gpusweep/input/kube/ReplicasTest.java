package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.onNode;
import static org.gpusweep.input.kube.Samples.pod;

import java.util.List;
import org.gpusweep.model.Disruption;
import org.gpusweep.model.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A pod is read the same after its replica as alone. */
class ReplicasTest {
  private static final String LIVE =
      """
      {kind: Pod, metadata: {name: NAME, namespace: team, uid: NAME, labels: {app: web},
        creationTimestamp: '2024-05-01T12:00:00Z', annotations: {gpu-fraction: '0.5'},
        ownerReferences: [{kind: ReplicaSet, name: web}]},
       spec: {nodeName: n1, priority: 1, tolerations: [{key: spot, operator: Exists}],
        containers: [{name: c, image: 'app:1', resources: {requests: {cpu: 2}}}],
        volumes: [{name: token-NAME, projected: {}},
          {name: scratch, ephemeral: {volumeClaimTemplate: {spec: {}}}},
          {name: data, persistentVolumeClaim: {claimName: shared}}]},
       status: {phase: Running, startTime: '2024-05-01T12:00:05Z',
        conditions: [{type: PodResizePending, reason: Infeasible}],
        containerStatuses: [{name: c, resources: {requests: {cpu: 1}}}]}}""";

  private static Pod last(String... objects) {
    List<Pod> pods = onNode(objects).cluster().residents();
    return pods.stream().filter(pod -> pod.name().equals("b")).findFirst().orElseThrow();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      namespace: team    | namespace: other
      app: web           | app: db
      12:00:00Z          | 11:00:00Z
      12:00:05Z          | 12:00:09Z
      0.5                | 0.25
      kind: ReplicaSet   | kind: DaemonSet
      priority: 1        | priority: 2
      key: spot          | key: gpu
      app:1              | app:2
      name: scratch      | name: cache
      claimName: shared  | claimName: own
      reason: Infeasible | reason: Deferred
      cpu: 1             | cpu: 3
      """)
  void whatDiffersInTheSecondCounts(String usual, String other) {
    String first = LIVE.replace("NAME", "a");
    String replica = LIVE.replace("NAME", "b");
    String changed = replica.replace(usual, other);
    assertThat(last(first, changed)).isEqualTo(last(changed)).isNotEqualTo(last(first, replica));
  }

  @Test
  void onlyAPodThatNoServerHasSeenGetsTheDefaultPriority() {
    String type = Samples.object("PriorityClass", "usual", "value: 7, globalDefault: true");
    assertThat(onNode(type, pod("a, uid: x", ONE_GPU), pod("b", ONE_GPU)).unbound().pods())
        .extracting(pod -> pod.spec().priority())
        .containsExactly(0, 7);
  }

  @Test
  void eachReplicaCountsInAWarning() {
    String spec = "schedulerName: volcano, " + ONE_GPU;
    assertThat(onNode(pod("b", spec), pod("a", spec), pod("c", spec)).cluster().warnings())
        .singleElement()
        .asString()
        .startsWith("Pod default/a: schedulerName: ")
        .endsWith("(also in 2 other objects)");
  }

  @Test
  void eachReplicaOfAnOddPodIsOdd() {
    String spec = Samples.containers("limits: {cpus: 1}");
    assertThat(onNode(pod("a, uid: a", spec), pod("b, uid: b", spec)).unbound().pods())
        .extracting(pod -> pod.spec().rules().control().refusal())
        .hasSize(2)
        .allSatisfy(refusal -> assertThat(refusal).contains("unknown resource 'cpus'"));
  }

  @Test
  void aLivePodWithAnOddTimeIsOddAfterASoundOne() {
    String odd = pod("b, creationTimestamp: today", ONE_GPU);
    assertThat(onNode(pod("a, uid: a", ONE_GPU), odd, pod("c, uid: c", ONE_GPU)).unbound().pods())
        .extracting(pod -> pod.spec().rules().control().refusal().isEmpty())
        .containsExactly(true, false, true);
  }

  @Test
  void aFaultInTheSecondIsReportedAtItsOwnLine() {
    String half = ONE_GPU.replace("gpu: 1", "gpu: 0.5");
    assertThatThrownBy(() -> onNode(pod("a", ONE_GPU), pod("b", half)))
        .hasMessage(
            "in.yaml:3: spec.containers[0].resources.limits.nvidia.com/gpu: must be a whole number");
  }

  @Test
  void anEmptyAnnotationIsNotTakenForANull() {
    String marked = ", annotations: {" + Disruption.REMADE + ": %s}";
    String first = pod("a" + marked.formatted("null"), ONE_GPU);
    assertThatThrownBy(() -> onNode(first, pod("b" + marked.formatted("''"), ONE_GPU)))
        .hasMessageStartingWith("in.yaml:3: metadata.annotations.")
        .hasMessageContaining("expected true or false");
  }
}
