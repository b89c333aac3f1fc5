package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.input.kube.Samples.NODE;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.only;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.read;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.gpusweep.input.text.Saved;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SourcesTest {
  private static final String POD = pod("p", ONE_GPU);

  @TempDir Path folder;

  static Stream<String> dumps() {
    String bare = POD.replace("apiVersion: v1, kind: Pod, ", "");
    return Stream.of(
        "# nothing\n---\n---\n" + POD + "\n--- # end\n",
        "apiVersion: v1\nitems:\n- " + POD + "\nkind: List\n",
        "kind: PodList\nitems:\n- " + bare,
        "items:\n- " + bare + "\nkind: PodList\n",
        "kind: List\nitems:\n- {kind: List, items: [" + POD + "]}\n- {kind: List, items: null}",
        POD
            + "\n---\n{apiVersion: longhorn.io/v1beta2, kind: Node, metadata: {name: n9}}\n---\njust text",
        POD.replace(
            "name: p",
            "name: p, managedFields: [{fieldsV1: {'f:spec': {}}}], annotations: {a: [1]}"),
        Saved.json(POD));
  }

  @ParameterizedTest
  @MethodSource("dumps")
  void everyFormOfADumpGivesTheSamePod(String text) throws IOException {
    write("a/b/pods", "kind: ConfigMap\n---\n" + NODE);
    write("pods.yaml", text);
    Manifests read = Manifests.read(Source.of(folder));
    assertThat(read.unbound().pods()).containsExactly(only(POD));
    assertThat(read.nodes()).hasSize(1);
    assertThat(read.cluster().warnings()).isEmpty();
  }

  @Test
  void aFoldersDigestFollowsItsManifestsAndNothingElse() throws IOException {
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("n.yml.gz")))) {
      out.write(NODE.getBytes(UTF_8));
    }
    String digest = Manifests.read(Source.of(folder)).digest();
    write("README.md", "For example:\nkind: Pod\n```");
    write("notes.txt", "a: b: c");
    write(".git/config.yaml", POD);
    assertThat(Manifests.read(Source.of(folder)).digest()).isEqualTo(digest);
    write("more/p.yaml", POD);
    assertThat(Manifests.read(Source.of(folder)).digest()).isNotEqualTo(digest);
  }

  @Test
  void aChartWithoutHelmSaysWhatToDo() throws IOException {
    write("Chart.yaml", "name: x");
    System.setProperty(Helm.PROGRAM_PROPERTY, folder.resolve("absent").toString());
    try {
      assertThatThrownBy(() -> Manifests.read(Source.of(folder)))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("helm cannot be run");
    } finally {
      System.clearProperty(Helm.PROGRAM_PROPERTY);
    }
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text, UTF_8);
  }
}
