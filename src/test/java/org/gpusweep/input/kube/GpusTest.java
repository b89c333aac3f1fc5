package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.containers;
import static org.gpusweep.input.kube.Samples.node;
import static org.gpusweep.input.kube.Samples.onNode;
import static org.gpusweep.input.kube.Samples.only;
import static org.gpusweep.input.kube.Samples.placed;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.read;
import static org.gpusweep.input.kube.Samples.run;

import java.util.List;
import java.util.function.Function;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GpusTest {
  private static final String ROOM = "cpu: 64, memory: 64Gi, pods: 110, ";
  private static final String SMALL = containers("requests: {cpu: 1}");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nvidia.com/vgpu",
        "nvidia.com/gpumem",
        "rdma/hca",
        "hugepages-2Mi",
        "ephemeral-storage"
      })
  void aResourceThatIsNoGpuIsAPlainCounter(String resource) {
    String spec = containers("limits: {" + resource + ": 2}");
    Manifests read =
        read(
            node("n", "", ROOM + "nvidia.com/gpu: 64, " + resource + ": 3"),
            pod("a", spec),
            pod("b", spec));
    assertThat(read.cluster().capacityMilli()).isEqualTo(64_000);
    assertThat(read.unbound().pods().get(0).shape().gpuCount()).isZero();
    assertThat(placed(read, false)).containsExactly(entry("a", "n"), entry("b", ""));
  }

  @Test
  void aPodGoesOnlyToItsVendorsGpus() {
    Manifests read =
        onNode(
            node("amd", "", ROOM + "amd.com/gpu: 2"),
            pod("a", containers("limits: {amd.com/gpu: 2}")),
            pod("b", containers("limits: {amd.com/gpu: 1}")),
            pod("c", ONE_GPU));
    assertThat(placed(read, false))
        .containsExactly(entry("a", "amd"), entry("b", ""), entry("c", "n1"));
  }

  @Test
  void aModelSelectorBecomesTheGpuSpecWhicheverLabelItUses() {
    String t4 =
        node(
            "t4",
            "nvidia.com/gpu.product: Tesla-T4, cloud.google.com/gke-accelerator: t4",
            ROOM + "nvidia.com/gpu: 1");
    String l4 = node("l4", "cloud.google.com/gke-accelerator: l4", ROOM + "nvidia.com/gpu: 1");
    Function<String, String> spec =
        rule ->
            read(t4, l4, pod("p", rule + ", " + ONE_GPU)).unbound().pods().get(0).shape().gpuSpec();
    String terms =
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [%s]}}}";
    String term =
        "{matchExpressions: [{key: cloud.google.com/gke-accelerator, operator: %s, values: [%s]}]}";
    assertThat(spec.apply("nodeSelector: {cloud.google.com/gke-accelerator: t4}"))
        .isEqualTo("Tesla-T4");
    assertThat(spec.apply(terms.formatted(term.formatted("In", "l4, h100")))).isEqualTo("h100|l4");
    assertThat(spec.apply(terms.formatted(term.formatted("NotIn", "t4")))).isEqualTo("l4");
    assertThat(spec.apply(terms.formatted(term.formatted("Exists", "")))).isEmpty();
    assertThat(
            spec.apply(
                terms.formatted(
                    term.formatted("In", "l4")
                        + ", {matchExpressions: [{key: zone, operator: Exists}]}")))
        .isEmpty();
  }

  @Test
  void simonsAnnotationsGiveTheShareTheModelsAndTheTimes() {
    Pod pod =
        only(
            simon(
                    "p",
                    "gpu-count: 1",
                    "gpu-milli: 250",
                    "gpu-card-model: A10|T4",
                    "creation-time: '1970-01-01T01:00:01+01:00'",
                    "deletion-time: '1970-01-01T00:01:00Z'")
                .formatted(SMALL));
    assertThat(pod.shape().demandMilli()).isEqualTo(250);
    assertThat(pod.shape().gpuModels()).containsExactly("A10", "T4");
    assertThat(List.of(pod.times().creationMs(), pod.times().deletionMs()))
        .containsExactly(1000L, 60_000L);
  }

  @Test
  void aSnapshotsPodsReturnToTheirDevicesAndItsUnscheduledOnesStayOut() {
    Manifests read =
        onNode(
            simon("a", "gpu-count: 2", "gpu-index: 5-3")
                .formatted("nodeSelector: {kubernetes.io/hostname: n1}, " + SMALL),
            pod("b, annotations: {simon/pod-unscheduled: 'true'}", SMALL));
    List<Event> events = run(read.cluster(), read.unbound(), false).rows(Placements.TABLE);
    assertThat(events).extracting(Event::node).containsExactly("n1", "");
    assertThat(events.get(0).devices()).containsExactlyInAnyOrder(3, 5);
  }

  @ParameterizedTest
  @CsvSource({
    "8, has no device 8",
    "0-1, names 2 device(s)",
    "x, not a list of devices",
    "1-1, twice",
    "0, more than 1000 milli"
  })
  void anImpossibleGpuIndexIsRefusedWithItsLine(String index, String cause) {
    String bound = "nodeName: n1, " + SMALL;
    assertThatThrownBy(
            () ->
                onNode(
                        simon("a", "gpu-count: 1", "gpu-milli: 600", "gpu-index: 0")
                            .formatted(bound),
                        simon("b", "gpu-count: 1", "gpu-milli: 600", "gpu-index: " + index)
                            .formatted(bound))
                    .cluster())
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("in.yaml:3: metadata.annotations.alibabacloud.com/gpu-index: ")
        .hasMessageContaining(cause);
  }

  @Test
  void kaiFractionsShareADeviceAndTheirReservationIsNotCountedAgain() {
    String share = "%s, annotations: {gpu-fraction: '0.5'}";
    Manifests read =
        read(
            node("n", "", ROOM + "nvidia.com/gpu: 1"),
            pod("held, namespace: kai-resource-reservation", "nodeName: n, " + ONE_GPU),
            pod(share.formatted("a"), "nodeName: n, " + SMALL),
            pod(share.formatted("b"), SMALL),
            pod(share.formatted("c"), SMALL));
    assertThat(placed(read, false)).contains(entry("b", "n"), entry("c", ""));
  }

  private static String simon(String name, String... annotations) {
    return pod(
        name
            + ", annotations: {alibabacloud.com/"
            + String.join(", alibabacloud.com/", annotations)
            + "}",
        "%s");
  }
}
