package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.engine.rules.scores.Registry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceKeysTest {
  private static final String HISTORY = "cluster: nodes.csv\nworkload: history.csv\n";

  private Jobs jobs;

  @BeforeEach
  void write(@TempDir Path folder) {
    jobs = new Jobs(folder);
    jobs.write("history.csv", "id,gpus,team\na,4,x\nb,1,y\nc,2,\"y, z\"\n");
  }

  private Grid grid(String text) {
    return jobs.job(text).grid(Registry.builtIn());
  }

  private static List<Integer> pods(Grid grid) {
    return IntStream.range(0, grid.size())
        .mapToObj(i -> grid.run(i).settings().workload().pods().size())
        .toList();
  }

  @Test
  void eachIsAnAxisWhoseRunsReadTheFileTheirOwnWay() {
    Grid grid =
        grid(
            HISTORY
                + "columns: {name: id, num_gpu: gpus}\nwhere: [{team: x}, {team: [y, 'y, z']}, none]\ngpus_per_node: [none, 1]");

    assertThat(pods(grid)).containsExactly(1, 4, 2, 3, 3, 7);
    assertThat(Jobs.ids(grid)).doesNotHaveDuplicates();
    assertThat(Jobs.cells(grid, "where"))
        .containsSubsequence("{team: x}", "{team: [y, 'y, z']}", null);
    assertThat(Jobs.ids(grid(grid.resolvedJob()))).isEqualTo(Jobs.ids(grid));
  }

  @Test
  void aRunIdGoesByWhatTheSettingsMean() {
    List<String> ids = Jobs.ids(grid(HISTORY + "columns: {name: id, num_gpu: gpus}"));
    JobSpec set =
        jobs.job(HISTORY + "format: openb\nwhere: none")
            .with("columns.num_gpu", "gpus")
            .with("columns.name", "id");

    assertThat(Jobs.ids(set.grid(Registry.builtIn()))).isEqualTo(ids);
    assertThat(Jobs.ids(grid(HISTORY + "columns: {num_gpu: gpus}"))).isNotEqualTo(ids);
  }

  @Test
  void nodeColumnsApplyToTheClusterAndToATemplate() {
    jobs.write("hosts.csv", "host,cards,spare\nh,8,1\n");
    Grid grid =
        grid(
            "cluster: hosts.csv\nworkload: pods.csv\nadd_nodes: {template: hosts.csv, count: 1}\nnode_columns: [{gpu: cards}, {gpu: spare}]");

    assertThat(grid.run(0).settings().cluster().capacityMilli()).isEqualTo(8000);
    assertThat(grid.run(1).settings().cluster().capacityMilli()).isEqualTo(1000);
  }

  @Test
  void aSettingThatNoFileIsReadByGetsAWarning() {
    jobs.write("pod.yaml", "kind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: c}]}");

    assertThat(grid("cluster: nodes.csv\nworkload: pod.yaml\ngpus_per_node: 8").warnings())
        .containsExactly("gpus_per_node has no effect without a table of pods");
    assertThatThrownBy(() -> grid(HISTORY + "where: team=x"))
        .hasMessageEndingWith("expected none, or a map such as {tenant: vision}");
  }

  @Test
  void aRowTooLargeForAnyNodeGetsTheSettingThatSpreadsIt() {
    jobs.write("history.csv", "name,num_gpu\na,16\n");

    assertThat(grid(HISTORY).warnings())
        .singleElement()
        .asString()
        .endsWith("set gpus_per_node: 2");
    assertThat(grid(HISTORY + "gpus_per_node: 2").warnings()).isEmpty();
  }

  @Test
  void nodesWithoutCpuAreRefusedWhereARequestForItCounts() {
    jobs.write("bare.csv", "sn,gpu\nn,8\n");
    jobs.write(
        "pod.yaml",
        "kind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}");

    assertThatThrownBy(() -> grid("cluster: bare.csv\nworkload: pod.yaml"))
        .hasMessageContaining("the nodes have no cpu_milli");
    assertThatThrownBy(() -> jobs.grid("add_nodes: {template: bare.csv, count: 1}"))
        .hasMessageContaining("the node to add has no cpu_milli");
  }
}
