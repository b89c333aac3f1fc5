package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogCommandTest {
  private static final String NODE =
      """
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: %s, labels: {pool: %s, node.kubernetes.io/instance-type: %2$s.large}}
      status: {allocatable: {cpu: %s, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}}
      """;

  private static final String POD =
      """
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: %s}
      spec: {%s, containers: [{name: c, resources: {limits: {cpu: 1, nvidia.com/gpu: %s}}}]}
      """;

  @TempDir Path folder;

  private Path write(String name, String... parts) throws IOException {
    return Files.writeString(folder.resolve(name), String.join("", parts));
  }

  /** One full node in each of the pools h and m, and a pod that waits for each of h, a and m. */
  private Object[] plan(Object... more) throws IOException {
    Path cluster =
        write(
            "c.yaml",
            NODE.formatted("n1", "h", 8),
            NODE.formatted("n2", "m", 8),
            POD.formatted("run-h", "nodeName: n1, nodeSelector: {pool: h}", 8),
            POD.formatted("run-m", "nodeName: n2, nodeSelector: {pool: m}", 8),
            POD.formatted("h", "nodeSelector: {pool: h}", 8),
            POD.formatted("m", "nodeSelector: {pool: m}", 8),
            POD.formatted(
                "a",
                "nodeSelector: {pool: a}, schedulingGates: [{name: kueue.x-k8s.io/admission}]",
                4));
    Path catalog = write("catalog.yaml", NODE.formatted("h", "h", 8), NODE.formatted("a", "a", 8));
    return Stream.concat(
            Stream.of("plan", "--cluster", cluster, "--catalog", catalog), Stream.of(more))
        .toArray();
  }

  private static JsonNode first(Object... args) throws IOException {
    Finished done =
        Cli.run(Stream.concat(Stream.of(args), Stream.of("--format", "json")).toArray());
    assertThat(done.status()).as(done.err()).isZero();
    return new ObjectMapper().readTree(done.out()).at("/plans/0");
  }

  @Test
  void eachPoolGetsItsNodesAndWhatNoneOfThemServesIsSetApart() throws IOException {
    Path prices =
        write("prices.csv", "instance_type,price_per_hour\nh.large,55.04\na.large,27.45\n");
    JsonNode plan = first(plan("--prices", prices, "--growth", "50%"));
    assertThat(plan.get("buy").toString()).isEqualTo("{\"a\":1,\"h\":2}");
    assertThat(plan.get("price_per_hour").asDouble())
        .isEqualTo(137.53)
        .isEqualTo(plan.get("lower_bound_price_per_hour").asDouble());
    assertThat(plan.get("pods_left").asInt()).isEqualTo(2);
    assertThat(Cli.run(plan("--prices", prices)).out())
        .contains(
            "buy 2 nodes with 16 GPUs, for 82.49 an hour",
            "meets the lower bound",
            "1 pod with 8 GPUs, such as default/m: ",
            "buying cannot lift a quota");
    assertThat(Cli.run(plan("--format", "csv", "--policy", "fgd,kube-default")).out().lines())
        .hasSize(3)
        .last()
        .asString()
        .startsWith("kube-default,a:1 h:1,true,,true,,2,");
    assertThat(first(plan("--growth", "50%", "--max-nodes", 1)).get("reason").asText())
        .contains("do not make up a lack of 16 GPUs");
  }

  @Test
  void sparkGivesTheSameAnswer() throws IOException {
    assertThat(first(plan("--growth", "50%", "--seed", "1..3", "--master", "local[2]")))
        .isEqualTo(first(plan("--growth", "50%", "--seed", "1..3")));
  }

  @Test
  void aTypeWhoseDaemonSetPodDoesNotFitIsNotBought() throws IOException {
    String agent =
        """
        ---
        {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {a: b}},
         template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, resources: {requests: {cpu: 4}}}]}}}}
        """;
    Path cluster =
        write("c.yaml", NODE.formatted("n", "h", 4), agent, POD.formatted("p", "priority: 0", 8));
    Path catalog =
        write(
            "catalog.csv",
            "sn,cpu_milli,memory_mib,gpu,price_per_hour\ntiny,2000,1024,8,1\nbig,8000,1024,8,2\n");
    Finished done = Cli.run("plan", "--cluster", cluster, "--catalog", catalog);
    assertThat(done.out()).contains("for 2.00 an hour");
    assertThat(done.err()).contains("no node tiny is bought, as DaemonSet pod");
  }

  @Test
  void aDaemonSetThatOnlyItsPodsTellOfIsWarnedOfWhenNodesAreAdded() throws IOException {
    String agent =
        POD.formatted(
            "agent-x, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent}]",
            "nodeName: n",
            0);
    Path cluster =
        write("c.yaml", NODE.formatted("n", "h", 1), agent, POD.formatted("p", "priority: 0", 8));
    Path node = write("node.yaml", NODE.formatted("new", "h", 8));
    String warning = "DaemonSets such as default/agent have pods but are not in the input";

    assertThat(Cli.run("plan", "--cluster", cluster, "--catalog", node).err()).contains(warning);
    assertThat(Cli.run("plan", "--cluster", cluster, "--node", node).err()).contains(warning);
    assertThat(Cli.run("simulate", "--cluster", cluster).toString()).doesNotContain(warning);
  }

  /** Two half-full nodes, of which one could be cleared for the pod that waits. */
  @Test
  void aListTellsWhenMovesOrPackingMaySaveItsNodes() throws IOException {
    String nodes = NODE.formatted("a", "h", 8) + NODE.formatted("b", "h", 8);
    Path node = write("node.yaml", NODE.formatted("new", "h", 8));
    Function<Path, String> plan =
        file ->
            Cli.run("plan", "--cluster", file, "--catalog", node, "--policy=kube-default").out();
    String big = POD.formatted("z", "priority: 0", 8);
    Path running =
        write(
            "running.yaml",
            nodes,
            POD.formatted("p", "nodeName: a", 4),
            POD.formatted("q", "nodeName: b", 4),
            big);
    Path pending =
        write(
            "pending.yaml",
            nodes,
            POD.formatted("p", "priority: 0", 4),
            POD.formatted("q", "priority: 0", 4),
            big);

    assertThat(plan.apply(running)).contains("buy 1 node", "--repack").doesNotContain("spreads");
    assertThat(
            first(
                    "plan",
                    "--cluster",
                    running,
                    "--catalog",
                    node,
                    "--repack",
                    "--policy=kube-most-allocated")
                .get("buy"))
        .isEmpty();
    assertThat(plan.apply(pending))
        .contains("buy 1 node", "kube-default spreads")
        .doesNotContain("--repack");
    assertThat(plan.apply(write("huge.yaml", nodes, POD.formatted("p", "priority: 0", 16))))
        .contains("buy nothing, though some pods stay unplaced");
  }

  /** Best-fit gives the only old node to a pod that could have gone anywhere. */
  @Test
  void aPodThatThePolicyShutsOutIsSetApartToo() throws IOException {
    Path cluster =
        write(
            "c.yaml",
            NODE.formatted("n", "m", 8),
            POD.formatted("a", "priority: 2", 8),
            POD.formatted("b", "priority: 1", 8),
            POD.formatted("c", "nodeSelector: {pool: m}", 8));
    JsonNode plan =
        first(
            "plan",
            "--cluster",
            cluster,
            "--catalog",
            write("h.yaml", NODE.formatted("h", "h", 64)),
            "--policy",
            "best-fit");
    assertThat(plan.get("buy").toString()).isEqualTo("{\"h\":1}");
    assertThat(plan.at("/cannot_fix/0/reason").asText())
        .startsWith("this policy leaves them unplaced");
  }

  /** Four jobs of 100 s come at once, so with two nodes half of them wait that long. */
  @Test
  void aGoalPlansForAWait() throws IOException {
    Path nodes = write("nodes.csv", "sn,gpu,count,max,price_per_hour\nn,8,1,9,3\n");
    Path pods =
        write(
            "pods.csv",
            "name,num_gpu,creation_time,deletion_time\na,8,0,100\nb,8,0,100\nc,8,0,100\nd,8,0,100\n");
    for (String flag : List.of("--catalog", "--node")) {
      JsonNode plan =
          first(
              "plan",
              "--cluster",
              nodes,
              "--workload",
              pods,
              "--replay",
              "queued",
              flag,
              nodes,
              "--goal",
              "job_wait_mean_s <= 50");
      assertThat(plan.get("buy") + " " + plan.get("goal_value") + " " + plan.get("price_per_hour"))
          .isEqualTo("{\"n\":1} 50.0 3.0");
    }
    assertThat(
            Cli.run(
                    "plan",
                    "--cluster",
                    nodes,
                    "--workload",
                    pods,
                    "--replay",
                    "queued",
                    "--catalog",
                    nodes,
                    "--goal",
                    "job_completion_mean_s < 100")
                .out())
        .contains("job_completion_mean_s is 100");
    Object[] loose = {
      "plan",
      "--cluster",
      nodes,
      "--workload",
      pods,
      "--replay=queued",
      "--catalog",
      nodes,
      "--goal=job_wait_mean_s <= 50"
    };
    assertThat(Cli.run(loose).out())
        .contains("every cheaper mix was ruled out")
        .doesNotContain("less than 0.00");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --growth=2 | expected a percentage such as 40%
      --growth=10% --inflation=2 | give one of them
      --goal=job_wait_p95<=1 --replay=queued | did you mean 'job_wait_p95_s'?
      --goal=job_wait_p95_s<=1 | --goal needs --replay queued
      --replay=queued | or else a goal
      --node=x | either --node
      --max-trials=-1 | --max-trials
      """)
  void badUsageIsRefused(String args, String cause) throws IOException {
    Finished refused = Cli.run(plan((Object[]) args.split(" ")));
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains(cause);
  }

  @Test
  void aTypeWithoutAPriceIsNotTakenToBeFree() throws IOException {
    Path prices = write("prices.csv", "instance_type,price_per_hour\nh.large,55.04\n");
    assertThat(Cli.run(plan("--prices", prices)).err())
        .contains("'a' has no price; list a.large in --prices");
  }

  @Test
  void theReferenceCasesGiveTheirAnswers() throws IOException {
    Function<String, Path> in = name -> SharedData.path("cases/faults/advice-" + name);
    Object[] growth = {
      "plan",
      "--cluster",
      in.apply("growth/c.json"),
      "--node",
      in.apply("growth/node.csv"),
      "--growth=50%"
    };
    assertThat(first(growth).get("buy").toString()).isEqualTo("{\"new\":2}");
    growth[5] = "--inflation=1.4";
    assertThat(Cli.run(growth).err()).contains("pods were dropped");
    assertThat(
            first(
                    "plan",
                    "--cluster",
                    in.apply("queued-demand/c.json"),
                    "--node",
                    in.apply("queued-demand/node.json"))
                .get("buy")
                .toString())
        .isEqualTo("{\"new\":4}");
    assertThat(
            first(
                    "plan",
                    "--cluster",
                    in.apply("two-pools/c.json"),
                    "--catalog",
                    in.apply("two-pools/h.json") + "," + in.apply("two-pools/a.json"))
                .get("buy")
                .toString())
        .isEqualTo("{\"h\":1,\"a\":1}");
  }

  @Test
  void aPodThatCouldPreemptStillNeedsANode() throws IOException {
    Path cluster =
        write(
            "c.yaml",
            NODE.formatted("n", "h", 8),
            POD.formatted("low", "nodeName: n", 8),
            POD.formatted("high", "priority: 9", 8));
    for (String flag : List.of("--catalog", "--node")) {
      assertThat(
              first(
                      "plan",
                      "--cluster",
                      cluster,
                      flag,
                      write("h.yaml", NODE.formatted("h", "h", 8)))
                  .get("added_nodes")
                  .asInt())
          .isEqualTo(1);
    }
  }
}
