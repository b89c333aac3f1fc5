package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CeilingsTest {
  private static final String HEADER = "name,cpu_milli,memory_mib,num_gpu,gpu_milli,duration\n";

  @TempDir Path folder;
  private Jobs jobs;

  /** 600 and 600 take a GPU each, and 2 GPUs are whole: 3.2 of 4. */
  @BeforeEach
  void writeTheInputs() {
    jobs = new Jobs(folder);
    jobs.write("pods.csv", HEADER + "a,1,1,1,600,9\nb,1,1,1,600,9\nc,1,1,2,1000,9\nd,1,1,0,0,9\n");
  }

  private static List<Double> ceilings(Grid grid) {
    return IntStream.range(0, grid.size()).mapToObj(i -> grid.run(i).ceilingPct()).toList();
  }

  private List<Double> ceilings(String job) {
    return ceilings(jobs.job(job).grid(Registry.builtIn()));
  }

  @Test
  void thePapersMixesHaveTheirKnownCeilings() {
    SharedData.path("openb");
    List<Double> all =
        ceilings(
            JobSpec.read("jobs/fgd-paper.yaml")
                .with("policy", "fgd")
                .with("seed", "1")
                .grid(Registry.builtIn()));

    assertThat(all).hasSize(17);
    assertThat(all.get(0)).isCloseTo(96.32, within(0.005));
    assertThat(all.stream().sorted().toList().get(0)).isCloseTo(88.20, within(0.005));
    assertThat(all.stream().mapToDouble(one -> one).sum() / 17).isCloseTo(95.4, within(0.05));
  }

  @Test
  void itFollowsTheMixAndNotTheSeedThePolicyOrTheDemand() {
    jobs.write("whole.csv", HEADER + "a,1,1,1,1000,9\n");
    jobs.write("cpu.csv", HEADER + "a,1,1,0,0,9\n");

    assertThat(ceilings(Jobs.INPUTS + "seed: 1..2\npolicy: [fgd, random]\ninflation: [0.5, 3]"))
        .hasSize(8)
        .containsOnly(80.0);
    assertThat(ceilings("cluster: nodes.csv\nworkload: [pods.csv, whole.csv, cpu.csv]"))
        .containsExactly(80.0, 100.0, Double.NaN);
    assertThat(ceilings(Jobs.INPUTS + "where: [none, {name: a}]")).containsExactly(80.0, 60.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"replay: queued", "time_slices: {count: 2}"})
  void thereIsNoneWherePodsLeaveOrChangeTheirSize(String line) {
    assertThat(ceilings(Jobs.INPUTS + line)).containsExactly(Double.NaN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "clusters/mig-mixed",
        "clusters/time-sliced-replicas",
        "clusters/hami-gpumem",
        "dra/template-count"
      })
  void thereIsNoneWhereNodesDivideTheirGpus(String name) {
    assertThat(ceilings("cluster: " + SharedData.path("cases/" + name + "/input")))
        .containsExactly(Double.NaN);
  }

  private static String node(String name, int memoryMib) {
    return """
        ---
        {apiVersion: v1, kind: Node, metadata: {name: %s, labels: {nvidia.com/gpu.memory: "%s"}},
         status: {allocatable: {cpu: 8, memory: 8Gi, pods: 9, nvidia.com/gpu: 1}}}
        """
        .formatted(name, memoryMib);
  }

  @Test
  void gpuMemoryIsAShareOnlyWhereAllGpusHaveOneSize() {
    String pod =
        """
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {gpu-memory: "6000"}},
         spec: {schedulerName: kai-scheduler, containers: [{name: c}]}}
        """;
    String daemonSet =
        """
        ---
        {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: d}, spec: {template: {spec:
         {containers: [{name: c, resources: {limits: {nvidia.com/gpu: 1}}}]}}}}
        """;
    jobs.write("alike.yaml", node("a", 10_000) + node("b", 10_000) + pod);
    jobs.write("mixed.yaml", node("a", 10_000) + node("b", 20_000) + pod);
    jobs.write("daemons.yaml", node("a", 10_000) + pod + daemonSet);
    jobs.write("larger.yaml", node("c", 20_000));

    assertThat(ceilings("cluster: [alike.yaml, mixed.yaml, daemons.yaml]"))
        .containsExactly(60.0, Double.NaN, Double.NaN);
    assertThat(ceilings("cluster: alike.yaml\nadd_nodes: [none, {template: larger.yaml}]"))
        .containsExactly(60.0, Double.NaN);
  }

  @Test
  void theTableTheRankingThePageAndSimulateAllGiveIt() throws IOException {
    Path job = jobs.write("job.yaml", Jobs.INPUTS + "inflation: 3");
    Path out = folder.resolve("out");

    assertThat(Cli.run("run", job, "--out", out).out())
        .contains("a ceiling of 80.00%. A run can pass it by turning awkward pods away.");
    assertThat(DuckDb.value(out, "select ceiling_pct from {runs}")).isEqualTo("80.0");
    assertThat(Cli.run("report", out).status()).isZero();
    assertThat(out.resolve("report.html")).content().contains("\"ceiling\":80");
    assertThat(Cli.run("simulate", job, "--format=json").out()).contains("\"ceiling_pct\" : 80.0");
  }
}
