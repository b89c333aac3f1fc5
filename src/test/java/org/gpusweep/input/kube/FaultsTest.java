package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;
import static org.gpusweep.input.kube.Samples.NODE;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.containers;
import static org.gpusweep.input.kube.Samples.controller;
import static org.gpusweep.input.kube.Samples.node;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.onNode;
import static org.gpusweep.input.kube.Samples.ownedBy;
import static org.gpusweep.input.kube.Samples.placed;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.read;
import static org.gpusweep.input.kube.Samples.run;
import static org.gpusweep.input.kube.Samples.unbound;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Errors for what is wrong, and warnings for what is not modelled. */
class FaultsTest {

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of(
            pod("p", containers("limits: {nvidia.com/gpu: 0.5}")),
            "spec.containers[0].resources.limits.nvidia.com/gpu: must be a whole number"),
        Arguments.of(
            pod("p", containers("limits: {cpus: 1}")),
            "spec.containers[0].resources.limits.cpus: unknown resource 'cpus'; did you mean 'cpu'?"),
        Arguments.of(pod("p", "containers: {name: a}"), "spec.containers: expected a list"),
        Arguments.of(pod("p", "nodeName: n1"), "spec.containers: a pod needs"),
        Arguments.of(pod("''", ONE_GPU), "metadata.name: a Pod needs a name"),
        Arguments.of(
            pod("p", "tolerations: [{effect: noschedule}], " + ONE_GPU),
            "spec.tolerations[0].effect: unknown value"),
        Arguments.of(
            pod("p, annotations: {gpu-fraction: 1.5}", ONE_GPU),
            "metadata.annotations.gpu-fraction: "),
        Arguments.of(
            controller("Deployment", "d", "replicas: -1"), "spec.replicas: must be at least 0"),
        Arguments.of(
            controller("Deployment", "d", "replicas: many"),
            "spec.replicas: expected a whole number"),
        Arguments.of(object("Deployment", "d", "spec: {replicas: 1}"), "spec.template: is missing"),
        Arguments.of(
            node("n2", "", "nvidia.com/gpu: 5000"),
            "status.allocatable.nvidia.com/gpu: more than the limit"),
        Arguments.of(
            controller("Deployment", "d", "replicas: 1").replace("Deployment", "Deploymnet"),
            "kind: 'd' would be skipped: unknown kind 'Deploymnet'; did you mean 'Deployment'?"),
        Arguments.of(
            object("PyTorchJob", "j", "spec: {pytorchReplicaSpecs: {Worker: {replicas: 2}}}"),
            "spec: the 'worker' pods have no template"),
        Arguments.of(NODE, "metadata.name: duplicate Node n1, first at in.yaml:1"),
        Arguments.of("{apiVersion: v1, metadata: {name: p}}", "kind: is missing"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultIsNamedByFileLineAndField(String object, String message) {
    assertThatThrownBy(() -> read(NODE, object).cluster())
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("in.yaml:3: " + message);
  }

  static Stream<Arguments> unmodelled() {
    return Stream.of(
        Arguments.of(
            pod("NAME", "resourceClaims: [{name: gpu}], " + ONE_GPU),
            "Pod default/a: resourceClaims: "),
        Arguments.of(
            pod("NAME", "schedulerName: volcano, " + ONE_GPU), "Pod default/a: schedulerName: "),
        Arguments.of(
            pod("NAME", "priorityClassName: high, " + ONE_GPU),
            "Pod default/a: priorityClassName: "),
        Arguments.of(
            pod("NAME", "runtimeClassName: kata, " + ONE_GPU), "Pod default/a: runtimeClassName: "),
        Arguments.of(
            pod("NAME", "nodeSelecter: {a: b}, " + ONE_GPU), "did you mean 'nodeSelector'?"),
        Arguments.of(
            pod("NAME", containers("request: {cpu: 1}")), "spec.containers[].resources.request: "),
        Arguments.of(
            pod("NAME", containers("requests: {cpu: 2}, limits: {cpu: 1}")),
            "cpu is above its limit"),
        Arguments.of(
            pod("NAME, annotations: {gpu-memory: 2000}", ONE_GPU), "annotation gpu-memory"),
        Arguments.of(
            pod("NAME", "volumes: [{name: v, rbd: {}}], " + ONE_GPU), "Pod default/a: volumes: "),
        Arguments.of(controller("Deployment", "NAME", "replica: 5"), "did you mean 'replicas'?"),
        Arguments.of(
            "{apiVersion: kubeflow.org/v1, kind: TFJob, metadata: {name: NAME, namespace: x}}",
            "TFJob x/a: kind TFJob of kubeflow.org: not modelled"),
        Arguments.of(
            "{apiVersion: example.com/v1, kind: Anything, metadata: {name: NAME}}",
            "Anything a: kind Anything of example.com"),
        Arguments.of(
            object("PyTorchJob", "NAME", "spec: {runPolicy: {activeDeadlineSeconds: 5}}"),
            "PyTorchJob default/a: spec.runPolicy.activeDeadlineSeconds: not modelled"),
        Arguments.of(
            controller("Job", "NAME", "successPolicy: {rules: [{succeededCount: 1}]}"),
            "spec.successPolicy: not modelled"),
        Arguments.of(
            pod("NAME", containers("limits: {example.com/tpu: 1}")),
            "resource example.com/tpu: a plain counter"),
        Arguments.of(
            pod("NAME, annotations: {nvidia.com/use-gputype: A100, note: x}", ONE_GPU),
            "annotation nvidia.com/use-gputype: not modelled"),
        Arguments.of(
            pod("NAME" + ownedBy("RayCluster", "NAME") + ", uid: NAME", ONE_GPU),
            "RayCluster default/a is not in the input"),
        Arguments.of(
            pod("NAME, uid: NAME, annotations: {gpu-fraction: 1.5}", ONE_GPU), "an odd pod"),
        Arguments.of(
            "{kind: HorizontalPodAutoscaler, metadata: {name: NAME}}",
            "HorizontalPodAutoscaler a: "));
  }

  @ParameterizedTest
  @MethodSource("unmodelled")
  void whatIsNotModelledIsSaidOnceForAllObjects(String object, String warning) {
    assertThat(
            onNode(object.replace("NAME", "a"), object.replace("NAME", "b")).cluster().warnings())
        .singleElement()
        .asString()
        .contains(warning)
        .endsWith("(also in 1 other object)");
  }

  @Test
  void aQuotaOnClaimsIsWarnedOfOnlyWhereItCouldStopANewPod() {
    String quota =
        object("ResourceQuota", "q", "spec: {hard: {requests.storage: 1Gi, secrets: 1}}");
    assertThat(
            onNode(quota, pod("p, namespace: b", ONE_GPU), pod("p, uid: u", ONE_GPU))
                .cluster()
                .warnings())
        .isEmpty();
    assertThat(onNode(quota, pod("p", ONE_GPU)).cluster().warnings())
        .singleElement()
        .asString()
        .startsWith("ResourceQuota default/q");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "annotations: {gpu-fraction: 2}",
        "annotations: {alibabacloud.com/gpu-index: x}",
        "annotations: {gpusweep.org/duration: soon}"
      })
  void anOddPodOfADumpStaysUnplacedOrHoldsItsRoomAndTheRestGoesOn(String odd) {
    String big = "nodeName: n1, " + containers("limits: {nvidia.com/gpu: 7}");
    Manifests read =
        onNode(
            pod("a-odd, uid: a, " + odd, ONE_GPU),
            pod("bound, uid: b, " + odd, big),
            pod("fine, uid: c", ONE_GPU),
            pod("late, uid: d", ONE_GPU),
            object(
                "PyTorchJob",
                "broken, uid: e",
                "spec: {pytorchReplicaSpecs: {Worker: {replicas: many}}}"));

    assertThat(placed(read, false))
        .containsExactly(
            entry("a-odd", ""), entry("bound", "n1"), entry("fine", "n1"), entry("late", ""));
    assertThat(read.cluster().warnings())
        .hasSize(2)
        .noneMatch(warning -> warning.contains("in.yaml"));
  }

  @Test
  void anObjectThatIsListedTwiceCountsOnce() {
    String pod = pod("p, uid: u", ONE_GPU);
    String namespace = object("Namespace", "a", "spec: {}");
    assertThat(unbound(pod, namespace, pod, namespace)).containsExactly("p");
  }

  @Test
  void inputWithoutObjectsOrAClusterWithoutNodesIsRefused() {
    assertThatThrownBy(() -> read("{kind: ConfigMap}"))
        .hasMessageContaining("holds no Kubernetes object");
    assertThatThrownBy(() -> read(pod("p", ONE_GPU)).cluster())
        .hasMessageContaining("at least one Node");
  }

  @Test
  void anyValueReplacedByAnyOtherGivesARunOrAOneLineError() throws IOException {
    List<Object> objects = new ArrayList<>();
    Documents.forEachObject(
        Source.resource("kube/every-kind.yaml"), (tree, kind) -> objects.add(tree.toPlain()));
    List<Object> odd =
        Arrays.asList(
            null,
            "",
            "-1",
            "0",
            "x",
            "1e30",
            "true",
            "4097",
            "1Pi",
            List.of(),
            List.of("x"),
            Map.of(),
            Map.of("x", "y"),
            List.of(Map.of()));
    List<Function<Object, Object>> slots = new ArrayList<>();
    collectSlots(objects, slots);
    ObjectMapper json = new ObjectMapper();
    int runs = Integer.getInteger("gpusweep.fuzz", 600);
    int refused = 0;
    for (int seed = 0; seed < runs; seed++) {
      Random random = new Random(seed * 7919L);
      Function<Object, Object> slot = slots.get(random.nextInt(slots.size()));
      Object old = slot.apply(odd.get(random.nextInt(odd.size())));
      byte[] text = json.writeValueAsBytes(objects);
      slot.apply(old);
      Throwable thrown =
          catchThrowable(
              () -> {
                Manifests read = Manifests.read(Source.ofBytes("in.json", text));
                run(read.cluster(), read.workloadBeside(read.cluster(), read), true);
              });
      if (thrown != null) {
        assertThat(thrown)
            .as("seed %s", seed)
            .isInstanceOf(InputException.class)
            .hasMessageStartingWith("in.json:1: ")
            .hasMessageNotContaining("\n");
        refused++;
      }
    }
    assertThat(refused).isBetween(runs / 5, runs * 4 / 5);
  }

  /** Each slot takes a new value and gives back the old one. */
  @SuppressWarnings("unchecked")
  private static void collectSlots(Object value, List<Function<Object, Object>> slots) {
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, child) -> {
            slots.add(next -> ((Map<Object, Object>) map).put(key, next));
            collectSlots(child, slots);
          });
    } else if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        int index = i;
        slots.add(next -> ((List<Object>) list).set(index, next));
        collectSlots(list.get(i), slots);
      }
    }
  }
}
