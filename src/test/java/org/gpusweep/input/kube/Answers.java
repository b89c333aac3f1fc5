package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.SharedData;

/** Holds what the commands give for a cluster against the answers of a case. */
final class Answers {
  private Answers() {}

  static List<String> casesIn(String folder) {
    List<String> names =
        Source.of(SharedData.path(folder)).list().stream()
            .filter(Source::isFolder)
            .map(Source::fileName)
            .toList();
    assertThat(names).isNotEmpty();
    return names;
  }

  /** Checks whichever of {@code expected.csv} and {@code status.json} the case has. */
  static void check(Path folder, Object cluster) throws IOException {
    Path placements = folder.resolve("expected.csv");
    Path status = folder.resolve("status.json");
    assertThat(Files.exists(placements) || Files.exists(status)).isTrue();
    if (Files.exists(placements)) {
      for (String policy : List.of("kube-default", "fgd")) {
        // Only the reasons that were recorded from Kubernetes are its very words.
        checkPlacements(
            placements,
            reason -> reason.startsWith("0/") ? reason : "",
            "--cluster",
            cluster,
            "--policy",
            policy);
      }
    }
    if (Files.exists(status)) {
      holds(new ObjectMapper().readTree(status.toFile()), status(cluster), folder.toString());
    }
  }

  static JsonNode status(Object cluster) throws IOException {
    return new ObjectMapper().readTree(output("status", "--cluster", cluster, "--format", "json"));
  }

  /** Every row of a run's placements. */
  static List<Map<String, String>> placements(Object... flags) throws IOException {
    return csv(
        output(
            Stream.concat(Stream.of("simulate", "--placements", "-"), Arrays.stream(flags))
                .toArray()));
  }

  static void checkPlacements(Path file, UnaryOperator<String> start, Object... flags)
      throws IOException {
    compare(file, start, placements(flags));
  }

  /** The victims must be those of {@code preempted.csv}, which {@code expected.csv} leaves out. */
  static void checkPreemption(Path folder, Object... flags) throws IOException {
    List<Map<String, String>> rows = new ArrayList<>(placements(flags));
    List<String> victims =
        rows.stream()
            .filter(row -> row.get("event").equals("preempt"))
            .map(row -> row.get("pod"))
            .toList();
    assertThat(victims)
        .as(folder.toString())
        .containsExactlyInAnyOrderElementsOf(
            csv(Text.read(Source.of(folder.resolve("preempted.csv")))).stream()
                .map(row -> row.get("pod"))
                .toList());
    rows.removeIf(row -> victims.contains(row.get("pod")));
    compare(folder.resolve("expected.csv"), reason -> reason, rows);
  }

  private static void compare(Path file, UnaryOperator<String> start, List<Map<String, String>> all)
      throws IOException {
    List<Map<String, String>> rows = new ArrayList<>(all);
    for (Map<String, String> expected : csv(Text.read(Source.of(file)))) {
      int before = rows.size();
      rows.removeIf(
          row ->
              row.get("pod").matches(expected.get("pods").replace("*", ".*"))
                  && row.get("node").equals(expected.get("node"))
                  && row.get("reason")
                      .startsWith(start.apply(expected.getOrDefault("reason", ""))));
      assertThat(before - rows.size())
          .as("%s: %s in %s", file, expected, all)
          .isEqualTo(Integer.parseInt(expected.get("count")));
    }
    assertThat(rows).as(file.toString()).isEmpty();
  }

  private static void holds(JsonNode expected, JsonNode actual, String place) {
    if (expected.isObject()) {
      expected
          .properties()
          .forEach(
              field ->
                  holds(
                      field.getValue(), actual.path(field.getKey()), place + " " + field.getKey()));
    } else {
      assertThat(actual).as(place).isEqualTo(expected);
    }
  }

  static String output(Object... arguments) {
    Programs.Finished run = Cli.run(arguments);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out();
  }

  static List<Map<String, String>> csv(String text) throws IOException {
    return new CsvMapper()
        .readerFor(Map.class)
        .with(CsvSchema.emptySchema().withHeader())
        .<Map<String, String>>readValues(text)
        .readAll();
  }

  /** The answers of the faults that need only a cluster, by the file of each. */
  static void checkFault(String file, Object cluster) throws IOException {
    Map<String, String> nodes = new TreeMap<>();
    Map<String, String> reasons = new TreeMap<>();
    for (Map<String, String> row : placements("--cluster", cluster)) {
      nodes.put(row.get("pod"), row.get("node"));
      reasons.put(row.get("pod"), row.get("reason"));
    }
    switch (file.substring(0, file.indexOf('/'))) {
      case "idle-cronjob" -> assertThat(nodes).containsExactly(entry("real-pending", "n"));
      case "indexed-job" ->
          assertThat(nodes)
              .containsExactly(entry("ix-0", "n"), entry("ix-1", "n"), entry("near-rank0", "n"));
      case "job-fields" -> assertThat(nodes).containsExactly(entry("j-old", "n"));
      case "one-odd-pod" -> {
        assertThat(nodes).containsExactly(entry("ok", "n"), entry("typo", ""));
        assertThat(reasons.get("typo"))
            .containsAnyOf("gpu-fraction: '1.5'", "nvidia.com/gpu: more than");
      }
      case "other-vendors" -> assertThat(status(cluster).get("gpus").asInt()).isEqualTo(8 + 4 + 2);
      default -> throw new AssertionError(file);
    }
  }

  static List<String> faults() {
    return List.of(
        "idle-cronjob/cluster.json",
        "indexed-job/cluster.json",
        "job-fields/cluster.json",
        "one-odd-pod/cluster.json",
        "one-odd-pod/cluster2.json",
        "other-vendors/cluster.json");
  }

  /** The facts of the synthetic company. */
  static void checkCompany(JsonNode status) {
    assertThat(status.get("gpus").asInt()).isEqualTo(608);
    assertThat(
            Stream.of("down", "cordoned", "memory", "excluded", "other")
                .map(cause -> status.at("/unusable/" + cause).asDouble()))
        .containsExactly(9.0, 8.0, 12.0, 0.0, 0.0);
    double wholeWithoutCpu = 0;
    for (JsonNode node : status.get("nodes_to_look_at")) {
      wholeWithoutCpu +=
          node.get("name").asText().startsWith("a100") ? node.at("/unusable/cpu").asDouble() : 0;
    }
    assertThat(wholeWithoutCpu).isEqualTo(18);
    assertThat(status.at("/groups/1/name").asText()).contains("H100");
    assertThat(status.at("/groups/1/usable").asInt()).isEqualTo(60);
    assertThat(status.at("/pending/jobs/0").toString())
        .contains("big-train", "\"gpus\":32", "no one node has 8 whole GPUs free");
    assertThat(status.at("/pending/jobs/1").toString())
        .contains("queued-train", "\"gpus\":16", "\"cause\":\"queue\"");
  }
}
