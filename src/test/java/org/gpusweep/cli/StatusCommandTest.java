package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code status}, and the JSON and conditions of the commands that answer a question. */
class StatusCommandTest {
  private static final String NODE =
      "{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {node.kubernetes.io/instance-type: %s, zone: %s}}, spec: {%s},"
          + " status: {allocatable: {cpu: 16, memory: 64Gi, pods: %s, nvidia.com/gpu: 4}}}";
  private static final String POD =
      "{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s}, spec: {%s containers: [{resources: {limits: {cpu: %s, memory: %sGi, nvidia.com/gpu: %s}}}]}}";

  @TempDir Path folder;
  private Path cluster;

  @BeforeEach
  void writeCluster() throws IOException {
    cluster =
        write(
            "cluster.yaml",
            NODE.formatted("cordoned", "small", "a", "unschedulable: true", 9),
            NODE.formatted("cpu", "big", "a", "", 9),
            NODE.formatted(
                "down",
                "small",
                "a",
                "taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]",
                9),
            NODE.formatted("excluded", "odd", "b", "taints: [{key: own, effect: NoSchedule}]", 9),
            NODE.formatted("memory", "big", "b", "", 9),
            NODE.formatted("slots", "small", "b", "", 3),
            POD.formatted("cpu-hog", "x", "nodeName: cpu,", 15, 1, 1),
            POD.formatted("memory-hog", "y", "nodeName: memory,", 2, 63.5, 1),
            POD.formatted("small", "y", "nodeName: slots,", 2, 2, 1),
            POD.formatted("big", "x", "", 2, 1, 4));
  }

  private Path write(String name, String... documents) throws IOException {
    return Files.writeString(folder.resolve(name), String.join("\n---\n", documents), UTF_8);
  }

  private static JsonNode json(Object... arguments) throws IOException {
    Finished run =
        Cli.run(Stream.concat(Arrays.stream(arguments), Stream.of("--format", "json")).toArray());
    assertThat(run.status()).as(run.err()).isZero();
    return new ObjectMapper()
        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .readTree(run.out());
  }

  private static String plain(JsonNode json) {
    return json.toString().replace("\"", "");
  }

  @Test
  void eachIdleGpuGetsTheFirstCauseThatApplies() throws IOException {
    JsonNode status = json("status", "--cluster", cluster);

    assertThat(plain(status))
        .startsWith(
            "{gpus:24,allocated:3,usable:2,unusable_total:19,unusable:{down:4,cordoned:4,excluded:4,cpu:3,memory:3,layout:0,other:1}");
    assertThat(plain(status.get("pending")))
        .startsWith(
            "{pods:1,gpus:4,jobs:[{namespace:x,name:big,kind:Pod,pods:1,gpus:4,cause:no-node,reason:0/6 nodes");
    assertThat(status.get("nodes_to_look_at").findValuesAsText("largest_pod"))
        .containsExactly("", "", "", "x/cpu-hog", "y/memory-hog", "");
    assertThat(Cli.run("status", "--cluster", cluster).out())
        .containsPattern("Unusable +19 +79.2%")
        .contains("Pod x/big: 1 pod, 4 GPUs");
  }

  @Test
  void pricesAreSpreadOverGpusAndANodeWithoutOneIsNamed() throws IOException {
    Path prices = write("prices.csv", "instance_type;price_per_hour\nsmall;4,00 €\nbig;10,00 €\n");

    JsonNode byZone = json("status", "--cluster", cluster, "--prices", prices, "--by", "zone");
    JsonNode byNamespace =
        json("status", "--cluster", cluster, "--prices", prices, "--by", "namespace");

    assertThat(plain(byZone.get("cost_per_hour")))
        .startsWith("{total:32,allocated:6,usable:2,unusable_total:24,");
    assertThat(byZone.at("/groups/1/unusable_total").asInt()).isEqualTo(8);
    assertThat(plain(byZone.get("warnings")))
        .contains("1 GPU node(s) have no price", "excluded, of odd");
    assertThat(plain(byNamespace.get("groups")))
        .isEqualTo(
            "[{name:x,allocated:1,pending:4,cost_per_hour:{allocated:2.5}},{name:y,allocated:2,pending:0,cost_per_hour:{allocated:3.5}}]");
    assertThat(Cli.run("status", "--cluster", cluster, "--by", "zoen").err())
        .contains("did you mean 'zone'?");
  }

  @Test
  void aNodeListsOwnPricesCountUnlessThePriceListHasAnother() throws IOException {
    Path nodes = write("nodes.csv", "name,gpu,model,price_per_hour\na,8,H100,40\nb,4,L4,5\n");
    Path prices = write("prices.csv", "instance_type,price_per_hour\nL4,3\n");

    assertThat(json("status", "--cluster", nodes).at("/cost_per_hour/total").asDouble())
        .isEqualTo(45);
    assertThat(
            json("status", "--cluster", nodes, "--prices", prices)
                .at("/cost_per_hour/total")
                .asDouble())
        .isEqualTo(43);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type,price/a,1 | :1: expected a header",
        "instance_type,price_per_hour | :1: no price follows",
        "instance_type,price_per_hour/a,cheap | :2: price_per_hour: 'cheap' is not a number",
        "instance_type,price_per_hour/a,-1 | :2: price_per_hour: '-1' is not a price",
        "instance_type;price_per_hour/a;3,673 | :2: price_per_hour: '3,673' could be read in two ways",
        "instance_type,price_per_hour/a,$1/b,2 EUR | :3: price_per_hour: prices are in $ and EUR",
        "instance_type,price_per_hour/a,1/a,2 | :3: instance_type: 'a' has another price"
      })
  void aFaultyPriceListIsRefusedWithItsLine(String text, String message) throws IOException {
    Finished run =
        Cli.run(
            "status", "--cluster", cluster, "--prices", write("p.csv", text.replace('/', '\n')));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("p.csv" + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "status | unusable_total > 18 | 3 | unusable_total is 19",
        "status | unusable_total>19 | 0 | ''",
        "status | unusable.memory >= 3 | 3 | unusable.memory is 3",
        "status | nodes_to_look_at.unusable.cpu == 3 | 3 | is 3",
        "status | unusable_totl > 1 | 2 | did you mean",
        "status | lots | 2 | expected a figure",
        "simulate | pods_unplaced != 0 | 3 | pods_unplaced is 1",
        "simulate | allocated_pct < 12.5 | 0 | ''"
      })
  void aConditionThatHoldsGivesStatus3(
      String command, String condition, int status, String message) {
    Finished run = Cli.run(command, "--cluster", cluster, "--fail-if", condition);

    assertThat(run.status()).isEqualTo(status);
    assertThat(run.err()).contains(message);
    assertThat(run.out().isEmpty()).isEqualTo(status == 2);
  }

  @Test
  void aGangAQueueAndAQuotaAreEachNamedAsWhatHoldsWorkBack() throws IOException {
    String template =
        "template: {spec: {containers: [{resources: {limits: {nvidia.com/gpu: 3}}}]}}";
    Path file =
        write(
            "jobs.yaml",
            NODE.formatted("n", "small", "a", "", 9),
            "{kind: PyTorchJob, metadata: {name: a}, spec: {pytorchReplicaSpecs: {Worker: {replicas: 2, "
                + template
                + "}}}}",
            "{kind: Job, metadata: {name: b, labels: {kueue.x-k8s.io/queue-name: main}}, spec: {suspend: true, "
                + template
                + "}}",
            "{kind: Job, metadata: {name: c}, spec: {" + template + "}}",
            "{kind: Job, metadata: {name: d, namespace: q}, spec: {" + template + "}}",
            "{kind: ResourceQuota, metadata: {name: q, namespace: q}, spec: {hard: {requests.nvidia.com/gpu: 2}}}");

    JsonNode status = json("status", "--cluster", file);

    assertThat(status.at("/pending/jobs").findValuesAsText("cause"))
        .containsExactly("gang", "queue", "none", "quota");
    assertThat(plain(status)).contains("usable:3", "layout:1");
  }

  @Test
  void explainAndPlanAnswerInJsonAndPlanNamesTheFlagsThatItIgnores() throws IOException {
    Path node = write("node.yaml", NODE.formatted("new", "big", "a", "", 9));

    JsonNode story = json("explain", "x/big", "--cluster", cluster);
    JsonNode plan = json("plan", "--cluster", cluster, "--node", node);
    Finished ignoring =
        Cli.run(
            "plan",
            "--cluster",
            cluster,
            "--node",
            node,
            "--clone-ratio",
            2,
            "--final-waste",
            "--keep",
            "nodes",
            "--fail-if",
            "plans.added_nodes > 0");

    assertThat(story.get("placed").asBoolean(true)).isFalse();
    assertThat(plain(story.at("/steps/0/filters")))
        .contains("{filter:NodeUnschedulable,removed:1,");
    assertThat(plain(plan.get("plans")))
        .startsWith("[{policy:fgd,possible:true,buy:{new:1},added_nodes:1,added_gpus:4,");
    assertThat(ignoring.status()).isEqualTo(3);
    assertThat(ignoring.err())
        .contains("clone_ratio has no effect", "final_waste has no effect", "keep has no effect");
  }

  @Test
  void aPodGetsTheProfileThatItsSchedulerNameNames() throws IOException {
    Path policy =
        write(
            "two.yaml",
            "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, profiles: [{schedulerName: pack,"
                + " pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]}, {schedulerName: default-scheduler}]}");
    for (String scheduler : List.of("pack", "default-scheduler")) {
      Path file =
          write(
              "nodes.yaml",
              NODE.formatted("empty", "a", "a", "", 9),
              NODE.formatted("used", "a", "a", "", 9),
              POD.formatted("old", "x", "nodeName: used,", 8, 32, 1),
              POD.formatted("new", "x", "schedulerName: " + scheduler + ",", 1, 4, 1));

      assertThat(
              json("explain", "new", "--cluster", file, "--policy", policy)
                  .at("/steps/0/node")
                  .asText())
          .isEqualTo(scheduler.equals("pack") ? "used" : "empty");
    }
  }
}
