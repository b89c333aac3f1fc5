package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.input.kube.Samples.NODE;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.controller;
import static org.gpusweep.input.kube.Samples.names;
import static org.gpusweep.input.kube.Samples.onNode;
import static org.gpusweep.input.kube.Samples.pod;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.gpusweep.testing.Programs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Renders charts with the real helm. */
class HelmIT {
  @TempDir Path folder;
  private Path chart;

  @BeforeEach
  void writeChart() throws IOException {
    System.setProperty(Helm.PROGRAM_PROPERTY, Programs.find("helm").toString());
    chart = folder.resolve("--My $(chart); x");
    Files.createDirectories(chart.resolve("templates"));
    write("Chart.yaml", "apiVersion: v2\nname: serve\nversion: 1.0.0\n");
    write("values.yaml", "replicas: 2\n");
    write(
        "templates/serve.yaml",
        controller(
            "Deployment",
            "'{{ .Release.Name }}', annotations: {sum: '{{ randAlpha 9 }}'}",
            "replicas: {{ .Values.replicas }}"));
    write("templates/test.yaml", pod("check, annotations: {helm.sh/hook: test}", ONE_GPU));
  }

  @AfterEach
  void forgetHelm() {
    System.clearProperty(Helm.PROGRAM_PROPERTY);
  }

  @Test
  void aTemplateThatAsksForOneOfKubernetesOwnKindsIsRendered() throws IOException {
    String guarded = "{{- if .Capabilities.APIVersions.Has \"%s\" }}\n%s\n{{- end }}\n";
    write("templates/own.yaml", guarded.formatted("apps/v1/Deployment", pod("guarded", ONE_GPU)));
    write("templates/custom.yaml", guarded.formatted("ray.io/v1/RayJob", pod("custom", ONE_GPU)));
    Manifests cluster = onNode();

    assertThat(
            names(
                Manifests.read(Source.of(chart)).workloadBeside(cluster.cluster(), cluster).pods()))
        .contains("guarded")
        .doesNotContain("custom");
  }

  @Test
  void aChartIsRenderedAloneInAFolderOrPackaged() throws IOException {
    assertThat(pods(Manifests.read(Source.of(chart), "Web_App")))
        .containsExactly("web-app-0", "web-app-1");
    Files.writeString(folder.resolve("nodes.yaml"), NODE, UTF_8);
    assertThat(names(Manifests.read(Source.of(folder)).unbound().pods()))
        .containsExactly("my-chart-x-0", "my-chart-x-1");
    Programs.run(
        Programs.find("helm").toString(), "package", chart.toString(), "-d", folder.toString());
    Source packaged = Source.of(folder.resolve("serve-1.0.0.tgz"));
    assertThat(Manifests.recognises(packaged)).isTrue();
    assertThat(pods(Manifests.read(packaged, "a"))).containsExactly("a-0", "a-1");
  }

  @Test
  void theDigestFollowsTheValuesButNotWhatTheChartMakesUp() throws IOException {
    String digest = Manifests.read(Source.of(chart)).digest();
    assertThat(Manifests.read(Source.of(chart)).digest()).isEqualTo(digest);
    write("values.yaml", "replicas: 3\n");
    assertThat(Manifests.read(Source.of(chart)).digest()).isNotEqualTo(digest);
  }

  @Test
  void aChartThatFailsGivesHelmsWordsOnOneLine() throws IOException {
    write("templates/bad.yaml", "{{ required \"name an image\" .Values.image }}");
    assertThatThrownBy(() -> Manifests.read(Source.of(chart)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("helm failed", "name an image")
        .hasMessageNotContaining("\n");
  }

  private static List<String> pods(Manifests app) {
    return names(app.workloadBeside(onNode().cluster(), null).pods());
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(chart.resolve(name), text, UTF_8);
  }
}
