package org.gpusweep.engine.features.failures;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.gpusweep.cli.Cli;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Failures from files, as a user runs them. */
class FailureJobsTest {
  @TempDir Path folder;

  @Test
  void theExamplesBestIntervalIsThatOfTheRuleOfThumb() {
    Finished run = Cli.run("run", "jobs/checkpoints.yaml", "--out", folder);

    assertThat(run.err()).doesNotContain("warning");
    assertThat(run.out().replace('\n', ' '))
        .contains("checkpoint interval 2h does best", "from arrival to finish");
    assertThat(
            DuckDb.rows(folder, "select distinct objective, round(useful_gpu_hours) from {runs}"))
        .containsExactly("job_completion_mean_s|" + 512 * 720.0);
  }

  @Test
  void eachStartOfAPodIsExplainedAsTheClusterThenWas() {
    String out =
        Cli.run(
                "explain",
                "worker-03",
                "jobs/checkpoints.yaml",
                "--seed=1",
                "--checkpoint-interval=2h")
            .out();

    List<String> nodes =
        Pattern.compile("goes to (\\S+),")
            .matcher(out)
            .results()
            .map(found -> found.group(1))
            .toList();
    assertThat(Set.copyOf(nodes)).hasSizeGreaterThan(1);
    assertThat(Pattern.compile("(\\S+) wins").matcher(out).results().map(found -> found.group(1)))
        .containsExactlyElementsOf(nodes);
    assertThat(out).contains("by a node failure", "more events");
  }

  @Test
  void theRecordedFaultsOf400ServersKeep2Point3PercentDown() throws IOException {
    Map<String, String> names = new LinkedHashMap<>();
    Map<String, Deque<Double>> open = new HashMap<>();
    StringBuilder outages = new StringBuilder("node,down_time,up_time\n");
    for (JsonNode event :
        new ObjectMapper().readTree(SharedData.path("traces/faults/fault_trace.json").toFile())) {
      String node = names.computeIfAbsent(event.get("node_id").asText(), id -> "n" + names.size());
      Deque<Double> starts = open.computeIfAbsent(node, first -> new ArrayDeque<>());
      double seconds = 86_400 * event.get("event_time").asDouble();
      if (event.get("event_type").asText().equals("fault_start")) {
        starts.add(seconds);
      } else {
        outages.append(node + "," + Math.round(starts.remove()) + "," + Math.round(seconds) + "\n");
      }
    }
    open.forEach(
        (node, starts) ->
            starts.forEach(start -> outages.append(node + "," + Math.round(start) + ",\n")));

    Finished run = simulate(400, outages.toString(), 348 * 86_400);

    assertThat(run.out()).containsPattern("on average 2\\.(2[5-9]|3[0-4])% of the nodes are down");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "node,down_time,up_time;n0,9,5 | outages.csv:2: up_time: is before down_time",
        "node,down_time,up_time;n0,,5 | outages.csv:2: down_time: is empty",
        "node,down_time;n0,1 | up_time: this column is missing",
        "node,down_time,up_time | no outage follows the header"
      })
  void aBadListIsRefusedWithItsLine(String lines, String cause) throws IOException {
    Finished run = simulate(1, lines.replace(';', '\n'), 10);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }

  /** The run lasts from one instant pod to another. */
  private Finished simulate(int nodes, String outages, long seconds) throws IOException {
    String rows =
        IntStream.range(0, nodes)
            .mapToObj(i -> "n" + i + ",8000,8192,8,H100\n")
            .collect(Collectors.joining());
    return Cli.run(
        "simulate",
        "--replay=queued",
        "--cluster",
        Files.writeString(
            folder.resolve("nodes.csv"), "sn,cpu_milli,memory_mib,gpu,model\n" + rows),
        "--workload",
        Files.writeString(
            folder.resolve("pods.csv"),
            "name,cpu_milli,memory_mib,num_gpu,gpu_milli,creation_time,duration\n"
                + ("a,1,1,1,1000,0,0\nb,1,1,1,1000," + seconds + ",0\n")),
        "--set",
        "failures.trace=" + Files.writeString(folder.resolve("outages.csv"), outages));
  }
}
