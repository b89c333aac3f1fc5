package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.gpusweep.testing.ControlPlane;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code apply} as simon's users run it: in their folder, with a real helm and a real cluster. */
class ApplyIT {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  @TempDir Path root;

  @Test
  void simonsOwnFolderGivesItsDecisionsAndItsSnapshotsWithoutItsSlips() throws IOException {
    Path recorded = SharedData.path("cases/simon");
    try (Stream<Path> files = Files.walk(recorded)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = root.resolve(recorded.relativize(file).toString());
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
    List<String> command = new ArrayList<>(List.of(Programs.launcher()));
    command.addAll(
        List.of(
            "apply -e gpu -f cluster-config.yaml -s scheduler-config.yaml --placements out.csv"
                .split(" ")));
    Finished finished =
        Programs.run(new ProcessBuilder(command).directory(root.toFile()), PATIENCE);
    assertThat(finished.status()).as(finished.err()).isZero();
    assertThat(finished.err()).doesNotContain("warning");

    String[] decision = {"event", "pod", "node", "gpus", "allocated_milli"};
    assertThat(columns(root.resolve("out.csv"), decision))
        .isEqualTo(columns(SharedData.path("cases/placement/fgd-models/events.csv"), decision));
    assertSnapshots(root.resolve("snapshot/InitSchedule"), root.resolve("recorded/InitSchedule"));
  }

  private static void assertSnapshots(Path ours, Path simons) throws IOException {
    Map<String, String> podMib = new HashMap<>();
    for (Map<String, String> pod : rows(SharedData.path("cases/placement/pods-models.csv"))) {
      podMib.put(pod.get("name"), pod.get("memory_mib"));
    }
    Map<String, Long> usedMib = new HashMap<>();
    for (Map<String, String> event :
        rows(SharedData.path("cases/placement/fgd-models/events.csv"))) {
      usedMib.merge(event.get("node"), Long.valueOf(podMib.get(original(event))), Long::sum);
    }
    List<Map<String, String>> pods = rows(simons.resolve("pod-snapshot.csv"));
    pods.forEach(pod -> pod.put("memory_mib", podMib.get(original(pod))));
    List<Map<String, String>> nodes = rows(simons.resolve("node-snapshot.csv"));
    for (Map<String, String> node : nodes) {
      long mib = Long.parseLong(node.get("memory_mib")) >> 20;
      node.put("name", node.get("name").substring("0000-".length()));
      node.put("memory_mib", "" + mib);
      node.put("memory_mib_left", "" + (mib - usedMib.get(node.get("name"))));
    }
    assertThat(rows(ours.resolve("pod-snapshot.csv"))).containsExactlyInAnyOrderElementsOf(pods);
    assertThat(rows(ours.resolve("node-snapshot.csv"))).containsExactlyInAnyOrderElementsOf(nodes);
    for (String file : List.of("pod-snapshot.csv", "node-snapshot.csv")) {
      assertThat(ours.resolve(file))
          .content()
          .startsWith(Files.readAllLines(simons.resolve(file)).get(0) + "\n");
    }
  }

  @Test
  void aChosenChartIsRenderedByHelmAndWithoutHelmThatIsTheError() throws IOException {
    ApplyFolder folder = new ApplyFolder(root);
    folder.write("chart/Chart.yaml", "{apiVersion: v2, name: serve, version: 1.0.0}");
    folder.write("chart/values.yaml", "replicas: 3");
    folder.write(
        "chart/templates/serve.yaml",
        """
        apiVersion: apps/v1
        kind: StatefulSet
        metadata:
          name: {{ .Release.Name }}
        spec:
          replicas: {{ .Values.replicas }}
          template: {spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}}
        """);
    folder.write("other/pod.yaml", ApplyFolder.pod("unwanted", 1, "", ""));
    folder.config(
        "cluster: {customConfig: cluster}, appList: [{name: other, path: other}, {name: my_llm, path: chart, chart: true}]");
    folder.write("answer", "my_llm\n");

    Finished finished = applyWithPath(Programs.find("helm").getParent());
    assertThat(finished.status()).as(finished.err()).isZero();
    assertThat(
            finished
                .out()
                .lines()
                .filter(line -> line.contains(",apps,"))
                .map(line -> line.split(",")[3]))
        .containsExactly("my-llm-0", "my-llm-1", "my-llm-2");

    Finished without = applyWithPath(root);
    assertThat(without.status()).isEqualTo(2);
    assertThat(without.err()).contains("helm cannot be run").doesNotContain("Exception");
  }

  private Finished applyWithPath(Path programs) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "apply",
            "-i",
            "--simon-config=config.yaml",
            "--placements=-");
    builder.environment().put("PATH", programs.toString());
    return Programs.run(
        builder.directory(root.toFile()).redirectInput(root.resolve("answer").toFile()), PATIENCE);
  }

  @Test
  void aLiveClusterKeepsItsPodsWhereTheyAreInTheRunAndInTheWrittenJob(@TempDir Path data)
      throws IOException {
    ApplyFolder folder = new ApplyFolder(root);
    String pods =
        ApplyFolder.pod("bound", 1, "", "nodeName: n2") + ApplyFolder.pod("pending", 16, "", "");
    folder.write("cluster/pods.yaml", pods.replace("name: c,", "name: c, image: i,"));
    Finished applied;
    try (ControlPlane plane = ControlPlane.start(data)) {
      for (String file : List.of("cluster/nodes.yaml", "cluster/pods.yaml")) {
        try (InputStream in = Files.newInputStream(root.resolve(file))) {
          for (HasMetadata object : plane.client().load(in).items()) {
            plane.client().resource(object).inNamespace("default").create();
          }
        }
      }
      Path config =
          folder.config("cluster: {kubeConfig: '" + plane.kubeconfig(ControlPlane.ADMIN) + "'}");
      applied = Cli.run("apply", "-f", config, "--placements", "-");
      assertThat(Cli.run("apply", "-f", config, "--write-job", root.resolve("job.yaml")).status())
          .isZero();
    }
    assertThat(applied.out())
        .as(applied.err())
        .contains("resident,bound,default,n2", "arrive,pending,default,n1");
    assertThat(Cli.run("simulate", root.resolve("job.yaml"), "--placements", "-").out())
        .isEqualTo(applied.out());
  }

  private static String original(Map<String, String> row) {
    return row.get("pod").replaceFirst("-tuned-\\d+", "");
  }

  private static List<List<String>> columns(Path csv, String... names) throws IOException {
    return rows(csv).stream().map(row -> Stream.of(names).map(row::get).toList()).toList();
  }

  /** Of these files, only a last column that no test reads is ever quoted. */
  private static List<Map<String, String>> rows(Path csv) throws IOException {
    List<String> lines = Files.readAllLines(csv);
    String[] header = lines.get(0).split(",", -1);
    List<Map<String, String>> rows = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      String[] cells = line.split(",", header.length);
      Map<String, String> row = new LinkedHashMap<>();
      for (int i = 0; i < header.length; i++) {
        row.put(header[i], cells[i]);
      }
      rows.add(row);
    }
    return rows;
  }
}
