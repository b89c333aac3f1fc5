package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.containers;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.onNode;
import static org.gpusweep.input.kube.Samples.only;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Toleration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestsTest {
  private static final String RANGE =
      object(
          "LimitRange",
          "r",
          "spec: {limits: [{type: Container, default: {cpu: 2}, max: {memory: 1Gi}}]}");

  @ParameterizedTest
  @CsvSource({
    "1610612736, 1610612736",
    "1.5Gi, 1610612736",
    "16G, 16000000000",
    "2e9, 2000000000",
    "2E3, 2000",
    "1e+3, 1000",
    "12e-1, 2",
    "1k, 1000",
    "1Ki, 1024",
    "1Ti, 1099511627776",
    "1Pi, 1125899906842624",
    "1P, 1000000000000000",
    "1288490188800m, 1288490189",
    "+5, 5",
    ".5Ki, 512",
    "5., 5",
    "1n, 1",
    "1500000u, 2",
    "0, 0",
    "010, 10",
    "0.001E, 1000000000000000"
  })
  void everySpellingOfAQuantityIsExact(String text, long bytes) {
    assertThat(shape(containers("requests: {memory: " + text + "}")).memoryBytes())
        .isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1K", "1GB", "1gi", "1 Gi", "Gi", "1e", "1.2.3", "1,5", "-1", "", "1e9999", "2Ei"})
  void whatIsNoUsableQuantityIsRefusedWithItsPlace(String text) {
    assertThatThrownBy(() -> onNode(pod("p", containers("", "limits: {memory: '" + text + "'}"))))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("in.yaml:1: spec.containers[1].resources.limits.memory: ");
  }

  @Test
  void eachContainersCpuIsRoundedUpToAMillicoreButMemoryOnlyInTotal() {
    String each = "requests: {cpu: 0.0001, memory: 500m}";
    PodShape shape = shape(containers(each, each));
    assertThat(List.of(shape.cpuMilli(), shape.memoryBytes())).containsExactly(2L, 1L);
  }

  @Test
  void aLimitStandsInOnlyForAMissingRequest() {
    PodShape shape = shape(containers("requests: {cpu: 0}, limits: {cpu: 4, memory: 1Ki}"));
    assertThat(List.of(shape.cpuMilli(), shape.scoredCpuMilli(), shape.memoryBytes()))
        .containsExactly(0L, 0L, 1024L);
  }

  @Test
  void scoresCountADefaultForEachContainerWithoutRequests() {
    PodShape shape = shape(containers("", "", "requests: {cpu: 1}"));
    assertThat(List.of(shape.cpuMilli(), shape.scoredCpuMilli(), shape.scoredMemoryBytes()))
        .containsExactly(1000L, 1200L, 600L << 20);
  }

  @Test
  void aPodAsksForThePeakOfItsLifeWhateverTheMixOfInitContainersAndSidecars() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      List<String> inits = new ArrayList<>();
      int sidecars = 0;
      int peak = 0;
      for (int i = random.nextInt(6); i > 0; i--) {
        int cpu = random.nextInt(9);
        boolean stays = random.nextBoolean();
        inits.add(
            "{%sresources: {requests: {cpu: %s}}}"
                .formatted(stays ? "restartPolicy: Always, " : "", cpu));
        peak = Math.max(peak, sidecars + cpu);
        sidecars += stays ? cpu : 0;
      }
      String spec =
          "initContainers: " + inits + ", " + containers("requests: {cpu: 2}", "limits: {cpu: 1}");
      assertThat(shape(spec).cpuMilli()).as(spec).isEqualTo(1000L * Math.max(peak, sidecars + 3));
    }
  }

  @Test
  void podLevelRequestsReplaceTheContainersAndALimitFillsOnlyWhatNoneAsksFor() {
    String one = containers("requests: {cpu: 1}");
    assertThat(shape("resources: {requests: {cpu: 3}}, " + one).cpuMilli()).isEqualTo(3000);
    PodShape limited = shape("resources: {limits: {cpu: 8, memory: 1Ki}}, " + one);
    assertThat(List.of(limited.cpuMilli(), limited.memoryBytes())).containsExactly(1000L, 1024L);
  }

  @Test
  void aLimitRangeCompletesNewPodsOfItsNamespaceOnly() {
    String spec = containers("", "limits: {cpu: 1}");
    PodShape shape = only(pod("p", spec), RANGE).shape();
    assertThat(List.of(shape.cpuMilli(), shape.memoryBytes())).containsExactly(3000L, 2L << 30);
    assertThat(only(pod("p, namespace: b", spec), RANGE).shape().cpuMilli()).isEqualTo(1000);
    assertThat(only(pod("p, uid: u", spec), RANGE).shape().cpuMilli()).isEqualTo(1000);
  }

  @Test
  void aRuntimeClassAddsItsOverheadOnceAndItsScheduling() {
    String kata =
        object(
            "RuntimeClass",
            "kata",
            "overhead: {podFixed: {cpu: 250m}}, scheduling: {nodeSelector: {vm: 'yes'}, tolerations: [{key: vm}]}");
    Pod fresh = only(pod("p", "runtimeClassName: kata, " + ONE_GPU), kata);
    assertThat(fresh.shape().cpuMilli()).isEqualTo(1250);
    assertThat(fresh.spec().rules().nodes().selector()).isEqualTo(Selector.of(Map.of("vm", "yes")));
    assertThat(fresh.spec().rules().tolerations()).containsExactly(new Toleration("vm", "", null));
    String dumped = pod("p, uid: u", "runtimeClassName: kata, overhead: {cpu: 250m}, " + ONE_GPU);
    assertThat(only(dumped, kata).shape().cpuMilli()).isEqualTo(1250);
  }

  @Test
  void aContainerThatIsBeingResizedHoldsTheLargerSizeUnlessThatWasRefused() {
    String body =
        "spec: {%s}, status: {conditions: [%s], containerStatuses: [{name: c0, resources: {requests: {cpu: 2}}}]}";
    String refused = "{type: PodResizePending, reason: Infeasible}";
    BiFunction<Integer, String, Long> held =
        (cpu, condition) ->
            only(object(
                    "Pod",
                    "p",
                    body.formatted(containers("requests: {cpu: " + cpu + "}"), condition)))
                .shape()
                .cpuMilli();
    assertThat(List.of(held.apply(1, ""), held.apply(3, ""), held.apply(3, refused)))
        .containsExactly(2000L, 3000L, 2000L);
  }

  @Test
  void priorityComesFromThePodItsClassOrTheDefaultClass() {
    Manifests read =
        onNode(
            pod("a", "priority: 7, " + ONE_GPU),
            pod("b", "priorityClassName: high, " + ONE_GPU),
            pod("c", ONE_GPU),
            pod("d", "priorityClassName: system-node-critical, " + ONE_GPU),
            object("PriorityClass", "high", "value: 1000"),
            object("PriorityClass", "usual", "value: -5, globalDefault: true"));
    assertThat(read.unbound().pods())
        .extracting(p -> p.spec().priority())
        .containsExactly(7, 1000, -5, 2_000_001_000);
  }

  private static PodShape shape(String spec) {
    return only(pod("p", spec)).shape();
  }
}
