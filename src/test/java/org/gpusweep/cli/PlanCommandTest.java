package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanCommandTest {
  private static final String NODE =
      """
      apiVersion: v1
      kind: Node
      metadata: {name: %s}
      spec: {taints: [%s]}
      status: {allocatable: {cpu: %s, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}}
      """;

  /** Six pods of three CPUs and one GPU, beside an agent of two CPUs on every node. */
  private static final String APPS =
      """
      ---
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        template:
          metadata: {labels: {app: agent}}
          spec: {containers: [{name: c, resources: {requests: {cpu: 2}}}]}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: train}
      spec:
        replicas: 6
        selector: {matchLabels: {app: train}}
        template:
          metadata: {labels: {app: train}}
          spec: {containers: [{name: c, resources: {limits: {cpu: 3, nvidia.com/gpu: 1}}}]}
      """;

  @TempDir Path folder;
  private Path job;

  @BeforeEach
  void writeJob() throws IOException {
    write("cluster.yaml", NODE.formatted("old", "", 8) + APPS);
    job = write("job.yaml", "cluster: cluster.yaml\npolicy: [fgd, best-fit]\nseed: 1..4\n");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void daemonSetPodsOnNewNodesCountAndTemplatesAreCompared() throws IOException {
    Path six = write("six.yaml", NODE.formatted("new", "", 6));
    Path big = write("big.csv", "sn,cpu_milli,memory_mib,gpu,model\nbig,14000,1024,8,A100\n");
    Finished csv = Cli.run("plan", job, "--node", six, "--node", big, "--format", "csv");
    assertThat(csv.out().lines())
        .as(csv.err())
        .containsExactly(
            "add_nodes_template,policy,added_nodes,added_gpus,lower_bound_nodes,seeds_placed,seeds,reason",
            "six,fgd,4,16,3,4,4,",
            "six,best-fit,4,16,3,4,4,",
            "big,fgd,1,8,1,4,4,",
            "big,best-fit,1,8,1,4,4,");
    assertThat(Cli.run("plan", job, "--node", six).out())
        .contains("in at least 4 of 4 seeds")
        .containsPattern("best-fit +4 +16 +4 +3");
    assertThat(Cli.run("plan", job, "--node", six, "--max-nodes", 3).out())
        .contains("No count was found: the search ends at 3 new nodes", "Insufficient cpu");
  }

  @Test
  void aTemplateThatCannotHelpIsExplained() throws IOException {
    Finished small = Cli.run("plan", job, "--node", write("n", NODE.formatted("new", "", 4)));
    assertThat(small.status()).isZero();
    assertThat(small.out())
        .contains("No number of such nodes would do: ")
        .contains("it asks for 3 CPUs, and the node has 2 left beside its DaemonSet pods");
    Path tainted = write("n", NODE.formatted("new", "{key: spot, effect: NoSchedule}", 64));
    assertThat(Cli.run("plan", job, "--node", tainted).out()).contains("untolerated taint");
  }

  @Test
  void badUsageIsRefusedInOneLine() throws IOException {
    Path one = write("one", NODE.formatted("a", "", 6));
    Path two = write("two", NODE.formatted("a", "", 6) + "---\n" + NODE.formatted("b", "", 6));
    assertRefused("give --node FILE", "plan", job);
    assertRefused("holds 2 nodes", "plan", job, "--node", two);
    assertRefused("absent: no such file", "plan", job, "--node", folder.resolve("absent"));
    assertRefused("--share", "plan", job, "--node", one, "--share", 95);
    assertRefused("fill or events", "plan", job, "--node", one, "--replay", "queued");
    assertRefused("a template is needed", "plan", job, "--set", "add_nodes.count=2");
  }

  private static void assertRefused(String cause, Object... args) {
    Finished finished = Cli.run(args);
    assertThat(finished.status()).isEqualTo(2);
    assertThat(finished.err()).contains(cause).hasLineCount(1);
  }

  @Test
  void whatIfsAreAxesWithColumnsOfTheirOwn() throws IOException {
    write("new.yaml", NODE.formatted("new", "", 6));
    String text =
        """
        cluster: cluster.yaml
        add_nodes: {template: new.yaml, count: 1..2}
        remove_nodes: [none, [old, "o*"]]
        """;
    Grid grid = JobSpec.read(write("job.yaml", text).toString()).grid(Registry.builtIn());
    assertThat(grid.columns())
        .extracting(Grid.Column::name)
        .endsWith("add_nodes_count", "remove_nodes");
    assertThat(IntStream.range(0, grid.size()).mapToObj(grid::run))
        .extracting(run -> run.cell("add_nodes_count") + " " + run.cell("remove_nodes"))
        .containsExactly("1 null", "1 o*+old", "2 null", "2 o*+old");
    assertThat(
            JobSpec.read(write("again.yaml", grid.resolvedJob()).toString())
                .grid(Registry.builtIn())
                .run(3)
                .id())
        .isEqualTo(grid.run(3).id());
  }
}
