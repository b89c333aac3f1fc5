package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.cli.Cli;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.PodShape;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The answers that a real control plane gave for manifests that have tripped other tools. */
class CasesTest {

  @ParameterizedTest
  @ValueSource(strings = {"fgd", "kube-default", "random"})
  void everyRecordedCaseGivesItsPlacementsAndReasons(String policy) throws IOException {
    for (String name : Answers.casesIn("cases/kubernetes")) {
      Path folder = SharedData.path("cases/kubernetes/" + name);
      Path input = folder.resolve("input");
      List<Object> flags = new ArrayList<>(List.of("--policy", policy));
      flags.addAll(
          Files.exists(input.resolve("pods.csv"))
              ? List.of(
                  "--cluster", input.resolve("nodes.csv"), "--workload", input.resolve("pods.csv"))
              : List.of("--cluster", input));
      Answers.checkPlacements(folder.resolve("expected.csv"), reason -> reason, flags.toArray());
    }
  }

  @Test
  void everyClusterGivesItsPlacementsAndItsStatus() throws IOException {
    for (String name : Answers.casesIn("cases/clusters")) {
      Path folder = SharedData.path("cases/clusters/" + name);
      Answers.check(folder, folder.resolve("input"));
    }
  }

  @ParameterizedTest
  @CsvSource({"fgd, fill", "kube-default, fill", "kube-default, events", "random, queued"})
  void everyCaseOfPreemptionGivesItsPlacementsAndVictims(String policy, String replay)
      throws IOException {
    for (String name : Answers.casesIn("cases/preemption")) {
      Path folder = SharedData.path("cases/preemption/" + name);
      Answers.checkPreemption(
          folder, "--cluster", folder.resolve("input"), "--policy", policy, "--replay", replay);
    }
  }

  @Test
  void everyFaultOfAClusterIsMended() throws IOException {
    for (String file : Answers.faults()) {
      Answers.checkFault(file, SharedData.path("cases/faults/cluster-" + file));
    }
    Path slips = SharedData.path("cases/faults/cluster-skipped-kind");
    assertThat(Cli.run("simulate", "--cluster", slips.resolve("lower-node.yaml")).err())
        .startsWith("error: ")
        .contains("'gpu-a'", "did you mean 'Node'?");
    assertThat(Cli.run("simulate", "--cluster", slips.resolve("lower-kind.yaml")).err())
        .startsWith("error: ")
        .contains("'web'", "did you mean 'Deployment'?");
    Path files = SharedData.path("cases/faults/cluster-scheduler-files");
    for (String policy : List.of("cosched", "no-scoring", "default-second")) {
      List<String> nodes =
          Answers.placements(
                  "--cluster",
                  files.resolve("cluster.yaml"),
                  "--policy",
                  files.resolve(policy + ".yaml"))
              .stream()
              .map(row -> row.get("node"))
              .toList();
      assertThat(nodes).hasSize(2).doesNotContain("");
      assertThat(policy.equals("no-scoring") || !nodes.get(0).equals(nodes.get(1)))
          .as(policy + " spreads")
          .isTrue();
    }
  }

  @Test
  void theCompanysStatusHasItsFactsAndASimulationAgrees() throws IOException {
    Path cluster = SharedData.path("cases/company/cluster.json");

    JsonNode status = Answers.status(cluster);
    JsonNode run =
        new ObjectMapper()
            .readTree(Cli.run("simulate", "--cluster", cluster, "--format", "json").out());

    Answers.checkCompany(status);
    for (String figure : List.of("gpus", "allocated", "usable", "unusable_total", "unusable")) {
      assertThat(run.get(figure)).as(figure).isEqualTo(status.get(figure));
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

  @Test
  void everyCaseOfClaimsGivesItsAnswer() throws IOException {
    for (String name : Answers.casesIn("cases/dra")) {
      Path folder = SharedData.path("cases/dra/" + name);
      Answers.check(folder, folder.resolve("input"));
    }
  }
}
