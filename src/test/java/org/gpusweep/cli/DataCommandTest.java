package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.gpusweep.input.data.Mirror;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataCommandTest {
  @TempDir Path folder;

  private Finished fetch(String dataset, String baseUrl) {
    return Cli.run("data", "fetch", dataset, "--base-url", baseUrl, "--data-dir", folder);
  }

  @Test
  void generateWithItsDefaultsWritesTheExampleAndReplacesNothingUnasked() {
    assertThat(Cli.run("data", "generate", "--out", folder).out()).contains("800 synthetic pods");
    Finished again = Cli.run("data", "generate", "--out", folder, "--nodes", 4);
    assertThat(again.status()).isEqualTo(2);
    assertThat(again.err()).contains("--overwrite");
    assertThat(folder.resolve("pods.csv"))
        .hasContent(Text.read(Source.resource("data/example-pods.csv")));
    assertThat(Cli.run("data", "generate", "--out", folder, "--nodes", 4, "--overwrite").out())
        .contains("4 synthetic nodes", "25 synthetic pods");
  }

  @Test
  void sharesThatAreNotGivenMakeRoomForThoseThatAre() {
    assertThat(Cli.run("data", "generate", "--out", folder, "--gpu-sharing", 1).status()).isZero();
    assertThat(Traces.workload(Source.of(folder.resolve("pods.csv"))).pods())
        .allMatch(pod -> pod.shape().isShare());
  }

  @Test
  void fetchBringsEveryFileAndPrintsTheCredit() throws IOException {
    Path openb = SharedData.path("openb");
    try (Mirror mirror =
        new Mirror(
            exchange -> {
              String name =
                  exchange
                      .getRequestURI()
                      .getPath()
                      .replaceFirst("^/data/csv/", "")
                      .replaceFirst("^/experiments/analysis/expected_results/", "published/");
              Mirror.answer(exchange, 200, Files.readAllBytes(openb.resolve(name)));
            })) {
      Finished first = fetch("openb", mirror.url());
      assertThat(first.status()).as(first.err()).isZero();
      assertThat(first.out()).contains("(22 downloaded)", "Alibaba", "USENIX ATC 2023");
      assertThat(fetch("openb", mirror.url()).out()).contains("(0 downloaded)");
      assertThat(mirror.requests()).isEqualTo(22);
    }
    assertThat(Source.of(folder.resolve("openb")).walk().stream().map(Source::digest))
        .containsExactlyElementsOf(
            Source.of(openb).glob("**/*.csv").stream().map(Source::digest).toList());
  }

  @Test
  void aFetchThatFailsSaysWhyInOneLineAndSavesNothing() throws IOException {
    try (Mirror mirror = new Mirror(exchange -> Mirror.answer(exchange, 200, new byte[9]))) {
      Finished wrong = fetch("openb", mirror.url());
      assertThat(wrong.status()).isEqualTo(2);
      assertThat(wrong.err()).contains("its SHA-256 is").hasLineCount(1);
      assertThat(fetch("opnb", mirror.url()).err()).contains("did you mean 'openb'?");
    }
    assertThat(fetch("openb", "no-scheme").err()).contains("is not an http, https or file URL");
    assertThat(folder).isEmptyDirectory();
  }
}
