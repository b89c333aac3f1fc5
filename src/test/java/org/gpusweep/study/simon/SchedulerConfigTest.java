package org.gpusweep.study.simon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Policy.Score;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerConfigTest {
  private static final Registry REGISTRY = Registry.builtIn();
  private static final String ONLY = "plugins: {score: {disabled: [{name: '*'}], enabled: [%s]}}";

  @Test
  void aFileThatSaysNothingIsKubernetesDefaultAtItsVersionsWeights() {
    assertThat(read("v1", "").policy().scores())
        .containsExactlyInAnyOrderElementsOf(REGISTRY.policy("kube-default").scores());
    assertThat(read("v1beta2", "").policy().scores())
        .hasSize(7)
        .filteredOn(score -> score.weight() != 1)
        .containsExactly(new Score("topology-spread", 2, Map.of()));
  }

  @Test
  void simonsPluginsKeepTheirWeightsOptionsAndDevice() {
    SchedulerConfig config =
        profile(
            ONLY.formatted(
                    "{name: FGDScore, weight: 900}, {name: DotProductScore}, {name: Simon, weight: 0}")
                + ", pluginConfig: [{name: FGDScore, args: {dimExtMethod: share, normMethod: max}},"
                + " {name: DotProductScore, args: {dimExtMethod: extend, normMethod: pod}},"
                + " {name: Open-Gpu-Share, args: {gpuSelMethod: worst}}]");
    assertThat(config.policy())
        .isEqualTo(
            new Policy(
                "mine",
                List.of(
                    new Score("fgd", 900, Map.of()),
                    new Score("dot-product", 1, Map.of("dimensions", "extend", "norm", "pod")),
                    new Score("simon", 1, Map.of())),
                "worst"));
    assertThat(config.warnings()).isEmpty();
  }

  @Test
  void dotProductCanChooseDevicesWithoutScoringNodes() {
    Policy policy =
        profile(
                ONLY.formatted("{name: BestFitScore}")
                    + ", pluginConfig: [{name: Open-Gpu-Share, args: {gpuSelMethod: DotProductScore, dimExtMethod: share}}]")
            .policy();
    assertThat(policy.device()).isEqualTo("dot-product");
    assertThat(policy.scores())
        .contains(new Score("dot-product", 0, Map.of("dimensions", "share", "norm", "max")));
  }

  @Test
  void scoreOverridesMultiPointWhichOverridesTheDefaults() {
    Policy policy =
        profile(
                "plugins: {multiPoint: {disabled: [{name: ImageLocality}], enabled: [{name: NodeAffinity, weight: 7},"
                    + " {name: TaintToleration, weight: 8}, {name: PrioritySort}]},"
                    + " score: {disabled: [{name: PodTopologySpread}], enabled: [{name: NodeAffinity, weight: 9}]}}")
            .policy();
    assertThat(policy.scores().stream().map(score -> score.plugin() + "=" + score.weight()))
        .containsExactlyInAnyOrder(
            "node-resources-fit=1",
            "balanced-allocation=1",
            "node-affinity=9",
            "inter-pod-affinity=2",
            "taint-toleration=8");
  }

  @Test
  void packingIsReadInTheNewSpellingAndTheOld() {
    String resources = "resources: [{name: cpu}, {name: nvidia.com/gpu, weight: 5}]";
    Score packing =
        new Score(
            "node-resources-fit",
            1,
            Map.of(
                "strategy",
                "most-allocated",
                "cpu-weight",
                "1",
                "memory-weight",
                "0",
                "gpu-weight",
                "5"));
    SchedulerConfig now =
        profile(
            "pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated, "
                + resources
                + "}}}]");
    SchedulerConfig old =
        read(
            "v1beta1",
            "profiles: [{plugins: {score: {disabled: [{name: NodeResourcesLeastAllocated}],"
                + " enabled: [{name: NodeResourcesMostAllocated}]}},"
                + " pluginConfig: [{name: NodeResourcesMostAllocated, args: {"
                + resources
                + "}}]}]");
    for (SchedulerConfig config : List.of(now, old)) {
      assertThat(config.policy().scores()).hasSize(7).contains(packing);
      assertThat(config.warnings()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          extenders: [{urlPrefix: x}] | extenders are not called
          percentageOfNodesToScore: 50 | every node that fits is scored
          profiles: [{percentageOfNodesToScore: 0}] | every node that fits is scored
          profiles: [{schedulerName: default-scheduler}, {schedulerName: simon-scheduler}] | 'simon-scheduler' places its pods
          profile: [] | did you mean 'profiles'
          profiles: [{plugins: {filter: {disabled: [{name: NodePorts}]}}}] | filters cannot be disabled
          profiles: [{plugins: {multiPoint: {enabled: [{name: Coscheduling}, {name: Trimaran}]}}}] | 'Trimaran' is not modelled
          profiles: [{plugins: {score: {disabled: [{name: ImageLocalty}]}}}] | did you mean 'ImageLocality'
          profiles: [{pluginConfig: [{name: NodeAffinity, args: {addedAffinity: {a: b}}}]}] | addedAffinity: ignored
          profiles: [{pluginConfig: [{name: DotProduct, args: {}}]}] | no plugin of this name runs
          profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: RequestedToCapacityRatio}}}]}] | LeastAllocated stands in
          """)
  void whatIsNotModelledGetsOneWarningWithItsLine(String line, String words) {
    assertThat(read("v1", line).warnings())
        .singleElement()
        .asString()
        .startsWith("mine.yaml:3: ")
        .contains(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          plugins: {score: {enabled: [{name: FGDScor}]}} | unknown plugin 'FGDScor'; did you mean 'FGDScore'?
          plugins: {score: {enabled: [{name: Trimaran}]}} | unknown plugin 'Trimaran'
          plugins: {score: {enabled: [{name: Simon, weight: -1}]}} | weight: a weight is from 0
          plugins: {score: {enabled: [{name: Simon}, {name: Simon}]}} | is enabled twice
          plugins: {multiPoint: {enabled: [{name: ImageLocalty}]}} | did you mean 'ImageLocality'?
          pluginConfig: [{name: Open-Gpu-Share, args: {gpuSelMethod: bets}}] | did you mean 'best'?
          """)
  void whatCannotRunIsRefusedWithItsLine(String fields, String words) {
    assertThatThrownBy(() -> profile(fields))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("mine.yaml:3: ")
        .hasMessageContaining(words);
  }

  @Test
  void anotherKindOrVersionIsRefused() {
    assertThatThrownBy(() -> read("v1alpha1", "")).hasMessageContaining("v1beta1 to v1");
    assertThatThrownBy(() -> parse("kind: Config"))
        .hasMessage("mine.yaml:1: kind: expected a KubeSchedulerConfiguration");
  }

  private static SchedulerConfig profile(String fields) {
    return read("v1", "profiles: [{" + fields + "}]");
  }

  private static SchedulerConfig read(String version, String line) {
    return parse(
        "apiVersion: kubescheduler.config.k8s.io/"
            + version
            + "\nkind: KubeSchedulerConfiguration\n"
            + line);
  }

  private static SchedulerConfig parse(String text) {
    return SchedulerConfig.read(Source.ofBytes("mine.yaml", text.getBytes(UTF_8)), REGISTRY);
  }
}
