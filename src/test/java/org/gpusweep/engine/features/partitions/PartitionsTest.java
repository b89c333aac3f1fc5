package org.gpusweep.engine.features.partitions;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.model.NodeType;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionsTest {
  private static final String A100 =
      "nvidia.com/gpu.product: NVIDIA-A100-SXM4-40GB, nvidia.com/gpu.count: '1'";

  @TempDir Path folder;
  private final List<String> objects = new ArrayList<>();

  private void node(String name, String labels, String gpus) {
    objects.add(
        "{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {%s}}, status: {allocatable: {cpu: 64, memory: 1Ti, pods: 110, %s}}}"
            .formatted(name, labels, gpus));
  }

  private void pods(String node, String... resources) {
    for (String resource : resources) {
      objects.add(
          "{apiVersion: v1, kind: Pod, metadata: {name: p%02d}, spec: {nodeName: '%s', containers: [{name: c, resources: {limits: {nvidia.com/%s: 1}}}]}}"
              .formatted(objects.size(), node, resource));
    }
  }

  private Finished run(Object... arguments) throws IOException {
    Path file = Files.writeString(folder.resolve("in.yaml"), String.join("\n---\n", objects));
    return Cli.run(Stream.concat(Stream.of(arguments), Stream.of("--cluster", file)).toArray());
  }

  /** Each pod's event and node, and any device that it claims. */
  private List<String> placed(String... settings) throws IOException {
    Finished run =
        run(
            Stream.concat(
                    Stream.of("simulate", "--placements=-"),
                    Stream.of(settings).map(each -> each.startsWith("--") ? each : "--set=" + each))
                .toArray());
    assertThat(run.status()).as(run.err()).isZero();
    return run.out()
        .lines()
        .skip(1)
        .map(line -> line.split(",", -1))
        .map(
            cells ->
                (cells[2]
                        + " "
                        + cells[5]
                        + (cells[cells.length - 1].startsWith("gpu-")
                            ? " " + cells[cells.length - 1]
                            : ""))
                    .strip())
        .toList();
  }

  private static MigModel modelOf(String name) {
    List<MigModel> models = MigModel.of(NodeType.of(1, 1, 1, name));
    assertThat(models).hasSize(1);
    return models.get(0);
  }

  @Test
  void anA100HasSeventyEightMaximalLayouts() {
    List<MigModel.Size> sizes = new ArrayList<>(modelOf("A100-PCIE-40GB").sizes());
    sizes.removeIf(MigModel.Size::hasMedia);
    assertThat(MigModel.maximalLayouts(sizes)).hasSize(78);
    sizes.remove(1);
    assertThat(MigModel.maximalLayouts(sizes)).hasSize(19);
  }

  @ParameterizedTest
  @CsvSource({
    "NVIDIA-A100-80GB-PCIe, 80",
    "nvidia-tesla-a100, 40",
    "A100-SXM4-40GB-MIG-1g.5gb, 40",
    "NVIDIA-H100-NVL, 94",
    "NVIDIA-H100-80GB-HBM3, 80",
    "NVIDIA-H200-NVL, 141",
    "NVIDIA-A30, 24"
  })
  void aModelIsKnownByItsName(String name, int gigabytes) {
    assertThat(modelOf(name).gigabytes()).isEqualTo(gigabytes);
    assertThat(MigModel.of(NodeType.of(1, 1, 1, "RTX-A1000 RTX-A3000 GH200"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2x4g.20gb | at most 1 of 4g.20gb",
        "2x3g.20gb+1g.5gb | 9 memory slots, and it has 8",
        "4g.20gb+2x2g.10gb | 8 compute slices, and it has 7",
        "2x1g.5gb+me | at most 1 of 1g.5gb+me",
        "3g.40gb | no profile 3g.40gb, only 1g.5gb",
        "half | expected whole, dynamic, or instances"
      })
  void anIllegalLayoutIsRefusedWithTheReason(String layout, String reason) throws IOException {
    node("n1", A100, "nvidia.com/gpu: 1");
    pods("", "gpu");
    Finished run = run("simulate", "--set", "mig.layout=" + layout);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("mig.layout", reason);
  }

  @Test
  void aLayoutIsOneValueHoweverItIsWritten() {
    assertThat(MigLayout.parse("3G.20GB + 1g.5gb + 1g.5gb.me + 1 x 1g.5gb"))
        .hasToString("2x1g.5gb+1g.5gb+me+3g.20gb");
  }

  @Test
  void runningPodsStayWhereTheyStillFitAndTheOthersAreScheduledAgain() throws IOException {
    node("n1", A100, "nvidia.com/mig-3g.20gb: 2");
    node("n2", A100, "nvidia.com/mig-3g.20gb: 2");
    pods("n1", "mig-3g.20gb", "mig-3g.20gb");
    pods("", "mig-1g.5gb");
    assertThat(placed()).containsExactly("resident n1", "resident n1", "arrive");
    assertThat(placed("mig.layout=3g.20gb+4x1g.5gb", "mig.nodes=n1"))
        .containsExactly("resident n1", "arrive n2", "arrive n1");
    assertThat(placed("mig.layout=whole")).containsExactly("arrive", "arrive", "arrive");
  }

  @Test
  void underDynamicPartitioningOurPoliciesKeepTheLargeSlotsFree() throws IOException {
    node("n1", A100, "nvidia.com/gpu: 1");
    pods("", "mig-3g.20gb", "mig-4g.20gb");
    assertThat(placed("mig.layout=dynamic", "--policy=kube-default"))
        .containsExactly("arrive n1 gpu-0-mig-3g.20gb-0", "arrive");
    for (String policy : List.of("min-waste", "min-regret")) {
      assertThat(placed("mig.layout=dynamic", "--policy=" + policy))
          .containsExactly("arrive n1 gpu-0-mig-3g.20gb-4", "arrive n1 gpu-0-mig-4g.20gb-0");
    }
  }

  @Test
  void timeSlicesAreAnAxisThatIsRankedByThePodsLeftOut() throws IOException {
    node("sliced", "nvidia.com/gpu.count: '1', nvidia.com/gpu.replicas: '2'", "nvidia.com/gpu: 2");
    node("whole", "", "nvidia.com/gpu: 1");
    pods("sliced", "gpu", "gpu");
    pods("", "gpu", "gpu", "gpu");
    assertThat(placed("time_slices.count=1"))
        .containsExactly("resident sliced", "arrive whole", "arrive", "arrive", "arrive");
    assertThat(placed("time_slices.count=3", "time_slices.nodes=whole"))
        .containsExactly(
            "resident sliced", "resident sliced", "arrive whole", "arrive whole", "arrive whole");
    Finished sweep = run("run", "--set=time_slices.count=none,1,4", "--out", folder.resolve("out"));
    assertThat(sweep.out())
        .containsPattern("1 +time_slices_count=4 +1 +0.0")
        .containsPattern("3 +time_slices_count=1 +1 +3.0");
    assertThat(sweep.err()).contains("as fast as before");
  }

  @Test
  void instancesCanBeTimeSlicedToo() throws IOException {
    node("n1", A100, "nvidia.com/gpu: 1");
    pods("", "mig-7g.40gb", "mig-7g.40gb", "mig-7g.40gb");
    assertThat(placed("mig.layout=7g.40gb", "time_slices.count=2"))
        .containsExactly("arrive n1", "arrive n1", "arrive");
  }

  @Test
  void aLayoutKeepsTheTimeSlicesOfItsNode() throws IOException {
    node(
        "n1",
        "nvidia.com/gpu.product: NVIDIA-A30, nvidia.com/gpu.count: '1', nvidia.com/mig-4g.24gb.replicas: '7'",
        "nvidia.com/mig-4g.24gb: 7");
    pods("", "mig-4g.24gb", "mig-4g.24gb", "mig-4g.24gb");
    assertThat(placed("mig.layout=4g.24gb")).containsExactly("arrive n1", "arrive n1", "arrive n1");
    assertThat(placed("time_slices.count=2")).containsExactly("arrive n1", "arrive n1", "arrive");
  }

  @ParameterizedTest
  @CsvSource({
    "time_slices.count=1, 9",
    "time_slices.count=2, 8",
    "mig.layout=7x1g.10gb, 3",
    "mig.layout=dynamic, 3"
  })
  void aTracesShareTakesAWholeReplicaOrInstance(String setting, int unplaced) throws IOException {
    Path nodes = Files.writeString(folder.resolve("nodes.csv"), "sn,gpu,model\nn,1,A100\n");
    Path pods =
        Files.writeString(
            folder.resolve("pods.csv"),
            "name,num_gpu,gpu_milli\n"
                + IntStream.range(0, 10)
                    .mapToObj("p%s,1,100\n"::formatted)
                    .collect(Collectors.joining()));
    assertThat(Cli.run("simulate", "--cluster", nodes, "--workload", pods, "--set", setting).out())
        .contains(" " + unplaced + " unplaced");
  }

  @Test
  void aNodeThatCannotTakeALayoutIsNamed() throws IOException {
    node("n1", "nvidia.com/gpu.product: NVIDIA-L4", "nvidia.com/gpu: 1");
    pods("", "gpu");
    assertThat(run("simulate", "--set=mig.layout=dynamic").err())
        .contains("no node has GPUs that it could apply to");
    assertThat(run("simulate", "--set=mig.layout=dynamic", "--set=mig.nodes=n1").err())
        .contains("'NVIDIA-L4', and MIG is known only for A100");
    assertThat(run("simulate", "--set=mig.layout=dynamic", "--set=mig.nodes=n2").err())
        .contains("mig.nodes", "n2");
  }
}
