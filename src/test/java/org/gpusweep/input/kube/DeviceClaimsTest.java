package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.input.kube.Samples.containers;
import static org.gpusweep.input.kube.Samples.node;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.pod;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dynamic Resource Allocation as its users meet it: files in, rows and words out. */
class DeviceClaimsTest {
  private static final String ROOM = "cpu: 16, memory: 64Gi, pods: 110";

  @TempDir Path folder;
  private final List<String> objects =
      new ArrayList<>(List.of(deviceClass("gpu"), deviceClass("nic")));

  private static String deviceClass(String name) {
    return object(
        "DeviceClass",
        name,
        "spec: {selectors: [{cel: {expression: \"device.driver == '%s.example.com'\"}}]}"
            .formatted(name));
  }

  private static String slice(String node, String type, int count) {
    String devices =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    "{name: %s-%s, attributes: {productName: {string: Big One}}}"
                        .formatted(type, i))
            .collect(Collectors.joining(", "));
    return object(
        "ResourceSlice",
        node + type,
        "spec: {driver: %s.example.com, nodeName: %s, pool: {name: %2$s}, devices: [%s]}"
            .formatted(type, node, devices));
  }

  private static String devices(String ask) {
    return "devices: {requests: [{name: r, exactly: {deviceClassName: " + ask + "}}]}";
  }

  private static String template(String name, String ask) {
    return object("ResourceClaimTemplate", name, "spec: {spec: {" + devices(ask) + "}}");
  }

  private static String claim(String name, String ask, String device) {
    String status =
        ", status: {reservedFor: [{name: x}], allocation: {devices: {results: [{driver: gpu.example.com, pool: n1, device: %s}]}}}";
    return object(
        "ResourceClaim",
        name,
        "spec: {" + devices(ask) + "}" + (device.isEmpty() ? "" : status.formatted(device)));
  }

  private static String from(String template, int cpu) {
    return "resourceClaims: [{name: c, resourceClaimTemplateName: %s}], %s"
        .formatted(template, containers("requests: {cpu: " + cpu + "}"));
  }

  private static String using(String claim) {
    return from(claim, 1).replace("Template", "");
  }

  private Path file(String... more) throws IOException {
    return Files.writeString(
        folder.resolve("in.yaml"),
        Stream.concat(objects.stream(), Stream.of(more)).collect(Collectors.joining("\n---\n")));
  }

  private void gpus(int count) {
    objects.addAll(List.of(node("n1", "", ROOM), slice("n1", "gpu", count)));
  }

  private static List<String> rows(Path cluster, Object... flags) throws IOException {
    return Answers.placements(
            Stream.concat(Stream.of("--cluster", cluster), Stream.of(flags)).toArray())
        .stream()
        .map(
            row ->
                String.join(
                        " ",
                        row.get("event"),
                        row.get("pod"),
                        row.get("node"),
                        row.getOrDefault("claimed", ""))
                    .strip())
        .toList();
  }

  private static String warnings(Path cluster) {
    return Cli.run("simulate", "--cluster", cluster).err();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fgd",
        "min-waste",
        "min-regret",
        "best-fit",
        "dot-product",
        "gpu-packing",
        "gpu-clustering",
        "kube-default"
      })
  void claimedGpusCountAsThoseOfTheDevicePlugin(String policy) throws IOException {
    List<String> plugin = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      objects.addAll(
          List.of(
              node("n" + i, "", ROOM),
              slice("n" + i, "gpu", 2 + 2 * i),
              template("t" + i, "gpu, count: " + (i + 1))));
      plugin.add(
          node(
              "n" + i,
              "nvidia.com/gpu.product: Big-One",
              ROOM + ", nvidia.com/gpu: " + (2 + 2 * i)));
    }
    for (int i = 0; i < 10; i++) {
      objects.add(pod("p" + i, from("t" + i * 7 % 4, 1 + i * 5 % 9)));
      plugin.add(
          pod(
              "p" + i,
              containers(
                  "limits: {cpu: %s, nvidia.com/gpu: %s}"
                      .formatted(1 + i * 5 % 9, 1 + i * 7 % 4))));
    }
    Path other = Files.writeString(folder.resolve("plugin.yaml"), String.join("\n---\n", plugin));
    List<List<String>> runs = new ArrayList<>();
    for (Path cluster : List.of(file(), other)) {
      runs.add(
          Answers.placements("--cluster", cluster, "--policy", policy, "--inflation", "1.5")
              .stream()
              .map(
                  row ->
                      Stream.of("pod", "node", "gpus", "allocated_milli", "fragmented_milli")
                          .map(row::get)
                          .toList()
                          .toString())
              .toList());
    }
    assertThat(runs.get(0)).hasSizeGreaterThan(10).isEqualTo(runs.get(1));
    assertThat(Answers.status(file()).get("groups")).isEqualTo(Answers.status(other).get("groups"));
  }

  @Test
  void aDumpsPodsKeepTheirDevicesAndThoseOfMissingPodsAreDown() throws IOException {
    objects.addAll(
        List.of(
            node("n1", "nvidia.com/gpu.count: '5'", ROOM),
            slice("n1", "gpu", 4),
            template("one", "gpu")));
    Path cluster =
        file(
            claim("old-c", "gpu", "gpu-1"),
            claim("stray", "gpu", "gpu-0"),
            object(
                "Pod",
                "old",
                "spec: {nodeName: n1, "
                    + from("one", 1)
                    + "}, status: {resourceClaimStatuses: [{name: c, resourceClaimName: old-c}]}"),
            pod("new", from("one", 1)));
    assertThat(rows(cluster)).containsExactly("resident old n1 gpu-1", "arrive new n1 gpu-2");
    JsonNode status = Answers.status(cluster);
    assertThat(
            Stream.of("/gpus", "/allocated", "/usable", "/unusable/down")
                .map(at -> status.at(at).asInt()))
        .containsExactly(5, 1, 2, 2);
    assertThat(warnings(cluster))
        .contains("default/stray", "count as down")
        .doesNotContain("without a resource");
    assertThat(Cli.run("explain", "new", "--cluster", cluster).out())
        .contains("DynamicResources", "n1, claiming gpu-2");
  }

  @Test
  void aSharedClaimIsPaidForOnceAndFreedWithItsLastPod() throws IOException {
    gpus(1);
    String lasts =
        ", creationTimestamp: '2026-01-01T00:00:0%sZ', annotations: {gpusweep.org/duration: '%s'}";
    Path cluster =
        file(
            claim("both", "gpu", ""),
            template("one", "gpu"),
            pod("a" + lasts.formatted(0, 10), using("both")),
            pod("b" + lasts.formatted(1, 30), using("both")),
            pod("c" + lasts.formatted(2, 5), from("one", 1)));
    assertThat(
            Answers.csv(
                    Answers.output("simulate", "--cluster", cluster, "--replay=queued", "--jobs=-"))
                .stream()
                .map(row -> row.get("job") + " " + row.get("start_s")))
        .containsExactly("a 0.0", "b 1.0", "c 31.0");
    Path running =
        file(
            claim("both", "gpu", "gpu-0"),
            pod("a", "nodeName: n1, " + using("both")),
            pod("b", "nodeName: n1, " + using("both")));
    assertThat(Cli.run("status", "--cluster", running, "--by", "namespace").out())
        .containsPattern("default +1 ");
  }

  @Test
  void otherDevicesStandBesideTheGpusOfTheDevicePlugin() throws IOException {
    String both = "resourceClaims: [{name: c, resourceClaimTemplateName: net}], " + Samples.ONE_GPU;
    Path cluster =
        file(
            Samples.NODE,
            slice("n1", "nic", 1),
            template("net", "nic"),
            pod("a", both),
            pod("b", both),
            pod("c", Samples.ONE_GPU));
    assertThat(rows(cluster)).containsExactly("arrive a n1 nic-0", "arrive b", "arrive c n1");
    assertThat(Answers.status(cluster).get("gpus").asInt()).isEqualTo(8);
  }

  @Test
  void adminAccessNeedsADeviceButHoldsNone() throws IOException {
    gpus(1);
    Path cluster =
        file(
            template("one", "gpu"),
            template("watch", "gpu, adminAccess: true"),
            template("none", "nic, adminAccess: true"),
            pod("a", from("watch", 1)),
            pod("b", from("one", 1)),
            pod("c", from("watch", 1)),
            pod("d", from("none", 1)));
    assertThat(rows(cluster))
        .containsExactly("arrive a n1", "arrive b n1 gpu-0", "arrive c n1", "arrive d");
  }

  @Test
  void aPodPreemptsForCpuButNeverForADevice() throws IOException {
    objects.addAll(
        List.of(
            template("one", "gpu"),
            pod("low", "nodeName: n1, " + from("one", 16)),
            pod("high", "priority: 9, " + from("one", 1))));
    assertThat(rows(file(node("n1", "", ROOM), slice("n1", "gpu", 1))))
        .containsExactly("resident low n1 gpu-0", "arrive high");
    assertThat(rows(file(node("n1", "", ROOM), slice("n1", "gpu", 2))))
        .contains("preempt low n1 gpu-0")
        .anyMatch(row -> row.startsWith("arrive high n1"));
  }

  @Test
  void aTracesPodTakesWholeDevices() throws IOException {
    gpus(3);
    Path trace =
        Files.writeString(
            folder.resolve("pods.csv"), "name,num_gpu,gpu_milli\na,1,300\nb,2,1000\nc,1,300\n");
    assertThat(rows(file(), "--workload", trace))
        .containsExactly("arrive a n1 gpu-0", "arrive b n1 gpu-1 gpu-2", "arrive c");
  }

  @Test
  void aNodeThatIsAddedBringsItsDevices() throws IOException {
    gpus(1);
    Path template =
        Files.writeString(
            folder.resolve("big.yaml"), node("big", "", ROOM) + "\n---\n" + slice("big", "gpu", 4));
    Path cluster =
        file(
            template("three", "gpu, count: 3"),
            pod("a", from("three", 1)),
            pod("b", from("three", 1)));
    assertThat(Answers.status(cluster).at("/pending/gpus").asInt()).isEqualTo(6);
    assertThat(
            Answers.csv(
                    Answers.output(
                        "plan", "--cluster", cluster, "--node", template, "--format=csv"))
                .get(0))
        .containsEntry("added_nodes", "2");
  }

  @Test
  void planCountsASharedClaimOnce() throws IOException {
    gpus(1);
    IntStream.range(0, 10).forEach(i -> objects.add(pod("p" + i, using("all"))));
    Path template =
        Files.writeString(
            folder.resolve("big.yaml"), node("big", "", ROOM) + "\n---\n" + slice("big", "gpu", 4));
    assertThat(
            Answers.csv(
                    Answers.output(
                        "plan",
                        "--cluster",
                        file(claim("all", "gpu", "")),
                        "--node",
                        template,
                        "--format=csv"))
                .get(0))
        .containsEntry("added_nodes", "0");
  }

  @Test
  void aWorkloadsPodJoinsTheClaimOfARunningOne() throws IOException {
    gpus(2);
    Path workload =
        Files.writeString(folder.resolve("new.yaml"), "---\n" + pod("b", using("both")));
    Path cluster = file(claim("both", "gpu", "gpu-1"), pod("a", "nodeName: n1, " + using("both")));
    assertThat(rows(cluster, "--workload", workload))
        .containsExactly("resident a n1 gpu-1", "arrive b n1 gpu-1");
    assertThat(warnings(cluster)).isEmpty();
    assertThat(warnings(file(claim("both", "gpu", "gpu-1"), pod("b", using("both")))))
        .contains("allocated anew");
  }

  @Test
  void unblockMovesAPodThatClaimsAGpu() throws IOException {
    gpus(4);
    String owned = Samples.ownedBy("Workflow", "w");
    Path cluster =
        file(
            node("n2", "", ROOM),
            slice("n2", "gpu", 4),
            template("one", "gpu"),
            template("four", "gpu, count: 4"),
            pod("a" + owned, "nodeName: n1, " + from("one", 1)),
            pod("b" + owned, "nodeName: n2, " + from("one", 1)),
            pod("big", from("four", 1)));
    assertThat(Answers.output("unblock", "big", "--cluster", cluster, "--format=json"))
        .contains("\"move_count\" : 1", "\"fewest\" : true");
  }

  @Test
  void aRequestLeavesTheDeviceThatALaterOneNeeds() throws IOException {
    String devices =
        IntStream.range(0, 40)
            .mapToObj("{name: d%s, attributes: {n: {int: %1$s}}}"::formatted)
            .collect(Collectors.joining(", "));
    String first =
        ", selectors: [{cel: {expression: \"device.attributes['gpu.example.com'].n == 0\"}}]";
    objects.addAll(
        List.of(
            node("n1", "", ROOM),
            slice("n1", "gpu", 0).replace("devices: [", "devices: [" + devices),
            pod("a", from("t", 1))));
    assertThat(
            rows(
                file(
                    template(
                        "t", "gpu, count: 9}}, {name: s, exactly: {deviceClassName: gpu" + first))))
        .containsExactly("arrive a n1 d1 d2 d3 d4 d5 d6 d7 d8 d9 d0");
    String twice =
        "}}, {name: s, exactly: {deviceClassName: gpu"
            + first
            + "}}, {name: u, exactly: {deviceClassName: gpu"
            + first;
    assertThat(
            Answers.placements("--cluster", file(template("t", "gpu, count: 9" + twice)))
                .get(0)
                .get("reason"))
        .contains("cut short");
  }

  @Test
  void aSelectorThatDoesNotCompileIsAnErrorWithItsLine() {
    assertThatThrownBy(
            () ->
                Samples.read(
                    Samples.NODE,
                    template("t", "gpu, selectors: [{cel: {expression: 'device.drvier == 1'}}]")))
        .hasMessageContainingAll("in.yaml:3", "expression", "does not compile", "device");
  }

  @Test
  void whatIsMissingOrFailsKeepsThePodWaitingAndIsNamed() throws IOException {
    gpus(4);
    Path cluster =
        file(
            template(
                "odd",
                "gpu, selectors: [{cel: {expression: \"device.attributes['gpu.example.com'].colour == 'red'\"}}]"),
            template("classless", "tpu"),
            pod("a", from("odd", 1)),
            pod("b", from("classless", 1)),
            pod("c", using("gone")));
    assertThat(
            Answers.placements("--cluster", cluster).stream()
                .map(row -> row.get("node") + row.get("reason")))
        .satisfiesExactly(
            a -> assertThat(a).startsWith("0/1").contains("gpu-0 of n1", "colour"),
            b -> assertThat(b).startsWith("0/1").contains("DeviceClass 'tpu' is not in the input"),
            c ->
                assertThat(c)
                    .startsWith("0/1")
                    .contains("ResourceClaim 'gone' is not in the input"));
    assertThat(warnings(cluster)).contains("a selector that fails", "a claim that cannot be made");
  }

  @Test
  void whatIsNotModelledIsWarnedOf() throws IOException {
    gpus(1);
    Path cluster =
        file(
            slice("n1", "nic", 1)
                .replace("nodeName: n1", "allNodes: true")
                .replace(
                    "name: nic-0",
                    "name: nic-0, taints: [{key: k}], allowMultipleAllocations: true"),
            template("t", "gpu, capacity: {requests: {memory: 1Gi}}")
                .replace("]}}}", "], constraints: [{distinctAttribute: a/b}]}}}"),
            pod("a", from("t", 1)));
    assertThat(warnings(cluster))
        .contains(
            "several nodes reach",
            "taints",
            "allowMultipleAllocations",
            "exactly.capacity",
            "distinctAttribute");
  }
}
