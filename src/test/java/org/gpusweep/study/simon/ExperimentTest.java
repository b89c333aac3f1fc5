package org.gpusweep.study.simon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExperimentTest {
  @TempDir Path folder;

  @Test
  void absentNullAndZeroValuesMeanWhatTheyMeanToSimon() {
    Map<String, Object> zeroes =
        Map.of(
            "replay",
            "events",
            "order",
            "given",
            "seed",
            0L,
            "typical_pods",
            Map.of("threshold", 60.0, "step", 10L, "cpu_pods", false, "gpu_weight", 0.0));
    assertThat(read("").settings()).isEqualTo(zeroes);
    Experiment spelt =
        read(
            "appList: null, newNode: not/there, customConfig: {exportConfig: null, newWorkloadConfig: '',"
                + " workloadTuningConfig: {ratio: -1}, workloadInflationConfig: {ratio: 1, seed: 233},"
                + " descheduleConfig: {ratio: 0.1}, typicalPodsConfig: {podIncreaseStep: 0}}");
    assertThat(spelt.settings()).isEqualTo(zeroes);
    assertThat(spelt.warnings()).isEmpty();
  }

  @Test
  void eachSettingBecomesItsJobKeyInWhateverCaseItIsWritten() {
    Experiment experiment =
        read(
            "customConfig: {shufflepod: true, workloadTuningConfig: {ratio: 1.3, seed: 8},"
                + " workloadInflationConfig: {ratio: 2}, descheduleConfig: {policy: fragOnePod, ratio: 0.2},"
                + " typicalPodsConfig: {isInvolvedCpuPods: true, podPopularityThreshold: 90,"
                + " podIncreaseStep: 2, gpuResWeight: 0.5}}");
    assertThat(experiment.settings())
        .isEqualTo(
            Map.of(
                "replay",
                "events",
                "order",
                "shuffled",
                "inflation",
                1.3,
                "seed",
                8L,
                "clone_ratio",
                2.0,
                "deschedule",
                Map.of("policy", "frag-one-pod", "ratio", 0.2),
                "typical_pods",
                Map.of("threshold", 90.0, "step", 2L, "cpu_pods", true, "gpu_weight", 0.5)));
  }

  @Test
  void anUnknownKeyAndAStorageFileAreWarnings() throws IOException {
    Files.writeString(folder.resolve("node-1.json"), "{\"vgs\": [{\"name\": \"pool\"}]}");
    assertThat(
            read("customConfig: {typicalPodsConfig: {isConsideredGpuResWeight: false}}").warnings())
        .satisfiesExactly(
            first -> assertThat(first).contains("open-local", "node-1.json"),
            second ->
                assertThat(second)
                    .startsWith("cc.yaml:3: ")
                    .contains("unknown key 'isConsideredGpuResWeight'"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          customConfig: {descheduleConfig: {policy: cosim}} | did you mean 'cosSim'?
          customConfig: {newWorkloadConfig: not/there} | no such file or folder: not/there
          customConfig: {workloadTuningConfig: {ratio: much}} | workloadTuningConfig.ratio
          customConfig: {typicalPodsConfig: {podPopularityThreshold: 101}} | at most 100
          appList: [{name: web}] | an app needs a path
          """)
  void aValueThatCannotRunIsRefusedWithItsLine(String fields, String words) {
    assertThatThrownBy(() -> read(fields))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("cc.yaml:3: ")
        .hasMessageContaining(words);
  }

  @Test
  void aFileOfAnotherKindOrWithoutExactlyOneClusterIsRefused() {
    assertThatThrownBy(() -> parse("kind: KubeSchedulerConfiguration"))
        .hasMessageContaining("expected Config");
    assertThatThrownBy(() -> parse("spec: {}"))
        .hasMessageContaining("either customConfig or kubeConfig");
    assertThatThrownBy(() -> parse("spec: {cluster: {customConfig: ., kubeConfig: .}}"))
        .hasMessageContaining("either customConfig or kubeConfig");
  }

  private Experiment read(String fields) {
    return parse(
        "apiVersion: simon/v1alpha1\nkind: Config\nspec: {cluster: {customConfig: '"
            + folder
            + "'}, "
            + fields
            + "}");
  }

  private static Experiment parse(String text) {
    return Experiment.read(Source.ofBytes("cc.yaml", text.getBytes(UTF_8)));
  }
}
