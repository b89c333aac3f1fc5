package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.cli.Cli;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.PodShape;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The answers that a real control plane gave for manifests that have tripped other tools. */
class CasesTest {

  @ParameterizedTest
  @ValueSource(strings = {"fgd", "kube-default", "random"})
  void everyRecordedCaseGivesItsPlacementsAndReasons(String policy) throws IOException {
    List<Source> cases =
        Source.of(SharedData.path("cases/kubernetes")).list().stream()
            .filter(Source::isFolder)
            .toList();
    assertThat(cases).isNotEmpty();
    for (Source folder : cases) {
      Source input = folder.resolve("input");
      List<Object> args =
          new ArrayList<>(List.of("simulate", "--policy", policy, "--placements", "-"));
      args.addAll(
          input.resolve("pods.csv").exists()
              ? List.of(
                  "--cluster", input.resolve("nodes.csv"), "--workload", input.resolve("pods.csv"))
              : List.of("--cluster", input));
      Programs.Finished run = Cli.run(args.toArray());
      assertThat(run.status()).as(run.err()).isZero();
      List<Map<String, String>> rows = csv(run.out());
      for (Map<String, String> expected : csv(Text.read(folder.resolve("expected.csv")))) {
        int before = rows.size();
        rows.removeIf(row -> matches(row, expected));
        assertThat(before - rows.size())
            .as("%s: %s in %s", folder.fileName(), expected, run.out())
            .isEqualTo(Integer.parseInt(expected.get("count")));
      }
      assertThat(rows).as(folder.fileName()).isEmpty();
    }
  }

  @Test
  void simonsClusterFolderIsReadWithoutWarnings() {
    Manifests manifests = Manifests.read(Source.of(SharedData.path("cases/simon/cluster")));
    assertThat(manifests.cluster().warnings()).isEmpty();
    assertThat(manifests.unbound().pods()).hasSize(180);
    assertThat(manifests.unbound().pods().get(2).shape())
        .isEqualTo(PodShape.builder(12_000, 24L << 30).gpus(1, 650).gpuSpec("T4").build());
  }

  @Test
  void theExampleJobRepacksItsClusterWithoutWarnings() {
    Manifests example = Manifests.read(Source.of("data/kubernetes"));
    assertThat(example.cluster().warnings()).isEmpty();
    assertThat(example.cluster().residents()).isNotEmpty();
    Programs.Finished run =
        Cli.run(
            "simulate",
            "jobs/kubernetes.yaml",
            "--policy",
            "fgd",
            "--seed",
            1,
            "--placements",
            "-");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out())
        .contains(",arrive,notebook-0,", ",arrive,telemetry-")
        .doesNotContain(",resident,");
  }

  private static boolean matches(Map<String, String> row, Map<String, String> expected) {
    return row.get("pod").matches(expected.get("pods").replace("*", ".*"))
        && row.get("node").equals(expected.get("node"))
        && row.get("reason").startsWith(expected.get("reason"));
  }

  private static List<Map<String, String>> csv(String text) throws IOException {
    return new CsvMapper()
        .readerFor(Map.class)
        .with(CsvSchema.emptySchema().withHeader())
        .<Map<String, String>>readValues(text)
        .readAll();
  }
}
