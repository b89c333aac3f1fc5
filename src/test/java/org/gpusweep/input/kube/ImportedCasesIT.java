package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.input.kube.Samples.NODE;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.gpusweep.cli.Cli;
import org.gpusweep.input.text.Source;
import org.gpusweep.testing.ControlPlane;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.Arguments;

/** Clusters that go into a real API server give their answers through {@code import}. */
class ImportedCasesIT {
  @TempDir static Path folder;
  private static ControlPlane plane;
  private static LiveObjects live;

  @BeforeAll
  static void start() {
    plane = ControlPlane.start(folder, "--feature-gates=DRAPartitionableDevices=true");
    live = new LiveObjects(plane);
  }

  @AfterAll
  static void stop() {
    if (plane != null) {
      plane.close();
    }
  }

  @AfterEach
  void clear() {
    live.clear();
  }

  private static Path imported(Path objects) {
    live.add(Source.of(objects));
    Path out = folder.resolve("snapshot.json");
    Programs.Finished run =
        Cli.run("import", "--kubeconfig", plane.kubeconfig(ControlPlane.ADMIN), "--out", out);
    assertThat(run.status()).as(run.err()).isZero();
    return out;
  }

  @Test
  void everyCaseOfAClusterGivesItsAnswer() throws IOException {
    for (String name : Answers.casesIn("cases/clusters")) {
      Path each = SharedData.path("cases/clusters/" + name);
      Answers.check(each, imported(each.resolve("input")));
      live.clear();
    }
    for (String file : Answers.faults()) {
      Answers.checkFault(file, imported(SharedData.path("cases/faults/cluster-" + file)));
      live.clear();
    }
  }

  @Test
  void everyCaseOfClaimsGivesItsAnswer() throws IOException {
    for (String name : Answers.casesIn("cases/dra")) {
      Path each = SharedData.path("cases/dra/" + name);
      Path snapshot = imported(each.resolve("input"));
      Answers.check(each, snapshot);
      assertThat(Answers.status(snapshot)).isEqualTo(Answers.status(each.resolve("input")));
      live.clear();
    }
  }

  @Test
  void kueuesObjectsDecideTheSameFromASnapshot() {
    Path objects = Path.of("data/quotas/cluster");
    Function<Path, String> jobs =
        cluster ->
            Answers.output(
                "simulate",
                "jobs/quotas.yaml",
                "--cluster",
                cluster,
                "--seed=1",
                "--set=quota.team-b.h100=24",
                "--jobs=-");

    assertThat(jobs.apply(imported(objects))).contains(",h100,").isEqualTo(jobs.apply(objects));
  }

  @Test
  void theCompanyHasItsFactsAndTheWarningsOfItsDump() throws IOException {
    Path dump = SharedData.path("cases/company/cluster.json");

    JsonNode status = Answers.status(imported(dump));

    Answers.checkCompany(status);
    assertThat(status).isEqualTo(Answers.status(dump));
  }

  @Test
  void aSnapshotOfCustomResourcesGivesWhatKubectlsDumpGivesAndHoldsNothingPrivate()
      throws IOException {
    List<String> objects = new ArrayList<>(List.of(NODE, WorkloadKindsTest.RUNTIME));
    WorkloadKindsTest.kinds()
        .map(Arguments::get)
        .forEach(
            kind ->
                objects.add(
                    WorkloadKindsTest.custom(
                        (String) kind[0], "j" + objects.size(), (String) kind[1])));
    objects.add(
        WorkloadKindsTest.custom(
            "RayJob",
            "odd, annotations: {note: PRIVATE, volcano.sh/preemptable: PRIVATE}",
            "entrypoint: PRIVATE, activeDeadlineSeconds: 5, clusterSelector: {ray.io/cluster: other}"));
    objects.add(WorkloadKindsTest.custom("JobSet", "broken", "replicatedJobs: 7"));
    objects.add(
        "{apiVersion: example.com/v1, kind: Notebook, metadata: {name: n1, namespace: default}, spec: {token: PRIVATE}}");
    String text =
        "---\n"
            + String.join("\n---\n", objects)
                .replace("image:", "env: [{name: KEY, value: PRIVATE}], image:");

    Path snapshot = imported(Files.writeString(folder.resolve("custom.yaml"), text, UTF_8));
    Programs.Finished dump =
        Programs.run(
            Programs.find("kubectl").toString(),
            "--kubeconfig=" + plane.kubeconfig(ControlPlane.ADMIN),
            "--cache-dir=" + folder.resolve("cache"),
            "get",
            "nodes," + String.join(",", live.customResources()),
            "-A",
            "-o",
            "json");
    Manifests fromDump = Manifests.read(Source.ofBytes("dump.json", dump.out().getBytes(UTF_8)));
    Manifests fromImport = Manifests.read(Source.of(snapshot));

    assertThat(dump.out()).contains("PRIVATE");
    assertThat(Files.readString(snapshot, UTF_8)).doesNotContain("PRIVATE");
    assertThat(fromImport.unbound().pods()).hasSize(45).isEqualTo(fromDump.unbound().pods());
    assertThat(fromImport.cluster().warnings()).hasSize(4).isEqualTo(fromDump.cluster().warnings());
  }
}
