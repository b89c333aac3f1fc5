package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.ownedBy;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.read;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.NodeSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.input.text.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Walks every field of fabric8's specs. Each must change what is read, or be listed as harmless and
 * change nothing, or give a warning. A newer fabric8 fails here until its new fields are sorted.
 */
class FieldsTest {
  private static final String TERM = "{labelSelector: {}, topologyKey: zone";

  /** For each field that is modelled, a value that shows it. */
  private static final Map<String, String> MODELLED =
      Documents.parse(
              """
              PodSpec.activeDeadlineSeconds: 5
              PodSpec.affinity: '{podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [TERM}]}}'
              PodSpec.containers: '[{name: other}]'
              PodSpec.hostNetwork: true
              PodSpec.initContainers: '[{resources: {requests: {cpu: 9}}}]'
              PodSpec.nodeName: n1
              PodSpec.nodeSelector: '{a: b}'
              PodSpec.overhead: '{cpu: 1}'
              PodSpec.preemptionPolicy: Never
              PodSpec.priority: 5
              PodSpec.priorityClassName: system-node-critical
              PodSpec.resourceClaims: '[{name: gpu, resourceClaimTemplateName: any}]'
              PodSpec.resources: '{requests: {cpu: 9}}'
              PodSpec.runtimeClassName: kata
              PodSpec.schedulerName: packing
              PodSpec.schedulingGates: '[{name: g}]'
              PodSpec.securityContext: '{fsGroup: 1}'
              PodSpec.terminationGracePeriodSeconds: 5
              PodSpec.tolerations: '[{operator: Exists}]'
              PodSpec.topologySpreadConstraints: '[TERM, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]'
              PodSpec.volumes: '[{name: v, persistentVolumeClaim: {claimName: c}}]'
              JobSpec.activeDeadlineSeconds: 5
              JobSpec.backoffLimit: 0
              JobSpec.completionMode: Indexed
              JobSpec.completions: 1
              JobSpec.managedBy: example.com/other
              JobSpec.maxFailedIndexes: 0
              JobSpec.parallelism: 3
              JobSpec.podFailurePolicy: '{rules: [{action: Ignore}]}'
              JobSpec.podReplacementPolicy: Failed
              JobSpec.suspend: true
              JobSpec.template: '{spec: {containers: [{name: other}]}}'
              NodeSpec.taints: '[{key: k, effect: NoSchedule}]'
              NodeSpec.unschedulable: true
              """
                  .replace("TERM", TERM),
              "modelled")
          .textMap();

  private static final Map<String, String> WARNED =
      Map.of("JobSpec.successPolicy", "{rules: [{succeededCount: 1}]}");

  static Stream<String> fields() {
    return Stream.of(
            io.fabric8.kubernetes.api.model.PodSpec.class,
            io.fabric8.kubernetes.api.model.batch.v1.JobSpec.class,
            NodeSpec.class)
        .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
        .filter(field -> field.isAnnotationPresent(JsonProperty.class))
        .map(
            field ->
                field.getDeclaringClass().getSimpleName()
                    + "."
                    + field.getAnnotation(JsonProperty.class).value());
  }

  @ParameterizedTest
  @MethodSource("fields")
  void aFieldIsModelledOrHarmlessOrWarnedOf(String field) {
    Manifests without = with("None.none", "");
    Manifests read = with(field, MODELLED.getOrDefault(field, WARNED.getOrDefault(field, "any")));

    assertThat(without.cluster().warnings()).isEmpty();
    if (MODELLED.containsKey(field)) {
      assertThat(answer(read)).isNotEqualTo(answer(without));
    } else if (WARNED.containsKey(field)) {
      assertThat(read.cluster().warnings())
          .singleElement()
          .asString()
          .contains(field.split("\\.")[1], "not modelled");
    } else {
      assertThat(read.cluster().warnings()).as("it is in none of the lists").isEmpty();
      assertThat(answer(read)).isEqualTo(answer(without));
    }
  }

  @Test
  void theListsHereNameOnlyRealFields() {
    assertThat(fields().toList())
        .hasSizeGreaterThan(60)
        .containsAll(MODELLED.keySet())
        .containsAll(WARNED.keySet());
  }

  private static List<Object> answer(Manifests read) {
    return List.of(
        read.cluster().nodes(),
        read.cluster().residents(),
        read.unbound().pods(),
        read.unbound().unmade());
  }

  /** A node, a pod, and a Job that has lost an index and has a pod that is terminating. */
  private static Manifests with(String field, String value) {
    String[] parts = field.split("\\.");
    BiFunction<String, Map<String, String>, String> spec =
        (type, usual) -> {
          Map<String, String> all = new TreeMap<>(usual);
          if (type.equals(parts[0])) {
            all.put(parts[1], value);
          }
          return all.entrySet().stream()
              .map(each -> each.getKey() + ": " + each.getValue())
              .collect(Collectors.joining(", ", "spec: {", "}"));
        };
    return read(
        object(
            "Node",
            "n1",
            spec.apply("NodeSpec", Map.of())
                + ", status: {allocatable: {cpu: 9, memory: 9Gi, pods: 9}}"),
        object("ResourceClaimTemplate", "any", "spec: {spec: {}}"),
        object("RuntimeClass", "kata", "overhead: {podFixed: {cpu: 1}}"),
        object(
            "Pod",
            "p",
            spec.apply(
                "PodSpec",
                Map.of("containers", "[{image: 'app:1', ports: [{containerPort: 80}]}]"))),
        object(
            "Job",
            "j",
            spec.apply(
                    "JobSpec",
                    Map.of(
                        "parallelism",
                        "2",
                        "completions",
                        "4",
                        "template",
                        "{spec: {" + ONE_GPU + "}}"))
                + ", status: {failed: 1, failedIndexes: '0'}"),
        pod(
            "going, deletionTimestamp: '2024-01-01T00:00:00Z'" + ownedBy("Job", "j"),
            "nodeName: n1, " + ONE_GPU));
  }
}
