package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.text.Source;
import org.gpusweep.study.results.Deployable;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.simon.SchedulerConfig;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportCommandTest {
  private static final String NODE =
      """
      apiVersion: v1
      kind: Node
      metadata: {name: n, labels: {nvidia.com/gpu.count: "1"}}
      status: {allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/mig-1g.10gb: 7}}
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"yaml", "json"})
  void theFileReadsBackAsThePolicy(String format) throws IOException {
    String mix =
        "{scores: {node-resources-fit: {weight: 4, strategy: most-allocated, cpu-weight: 0.5, memory-weight: 0, gpu-weight: 2},"
            + " topology-spread: {weight: 2, defaults: none}, image-locality: {weight: 0}}}";
    Path file =
        Files.writeString(folder.resolve("out"), Cli.run("export", mix, "--format", format).out());
    SchedulerConfig read = SchedulerConfig.read(Source.of(file), Registry.builtIn());
    assertThat(read.warnings()).isEmpty();
    assertThat(read.policy().scores())
        .containsExactly(
            new Policy.Score(
                "node-resources-fit",
                4,
                Map.of(
                    "strategy",
                    "most-allocated",
                    "cpu-weight",
                    "1",
                    "memory-weight",
                    "0",
                    "gpu-weight",
                    "4")),
            new Policy.Score("topology-spread", 2, Map.of("defaults", "none")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      fgd | a scheduler that is built with a plugin for the score 'fgd'
      {scores: {kube-default: {}}, device: worst} | chooses devices by 'worst'
      {scores: {node-resources-fit: {gpu-weight: 0.001}}} | ratio of whole numbers up to 100
      {scores: {node-resources-fit: {cpu-weight: 0, memory-weight: 0}}} | not all 0
      kube-default,kube-most-allocated | takes one policy
      kube-defaul | did you mean 'kube-default'?
      """)
  void whatCannotBeExportedSaysWhy(String policy, String cause) {
    Finished refused = Cli.run("export", policy);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.out()).isEmpty();
    assertThat(refused.err()).contains(cause).hasLineCount(1);
  }

  @Test
  void aClustersOwnGpuResourcesAreScoredToo() throws IOException {
    Path cluster = Files.writeString(folder.resolve("c.yaml"), NODE);
    Finished done =
        Cli.run(
            "export", "kube-most-allocated", "--cluster", cluster, "--scheduler-name", "packer");
    assertThat(done.out())
        .contains("name: nvidia.com/mig-1g.10gb", "schedulerName: packer", "resourceName: packer");
    assertThat(done.err()).contains("MIG");
  }

  @Test
  void aResultFolderSaysWhatCanBeDeployedAndDefinesItsPolicies() throws IOException {
    Files.writeString(folder.resolve("k8s.yaml"), NODE);
    Files.writeString(
        folder.resolve("trace.csv"), "sn,cpu_milli,memory_mib,gpu,model\nn,8000,1024,1,T4\n");
    Files.writeString(
        folder.resolve("pods.csv"), "name,cpu_milli,memory_mib,num_gpu,gpu_milli\np,1000,1,0,0\n");
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            """
        cluster: [k8s.yaml, trace.csv]
        workload: pods.csv
        policy: [fgd, {name: mine, scores: {node-resources-fit: {gpu-weight: [7]}}}]
        """);
    Path out = folder.resolve("out");
    assertThat(Cli.run("run", job, "--out", out, "--master", "local[1]").status()).isZero();
    String mine = "mine(gpu-weight=7)";
    assertThat(Deployable.of(ResultFolder.open(out.toString())))
        .isEqualTo(new Deployable(Set.of("k8s"), Set.of(mine)));
    assertThat(Cli.run("export", mine, out).out())
        .contains("weight: 7")
        .isEqualTo(Cli.run("export", mine, job).out());
    assertThat(Cli.run("export", "mine(gpu-weight=8)", out).err()).contains("did you mean");
  }
}
