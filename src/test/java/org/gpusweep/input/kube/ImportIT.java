package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.gpusweep.input.kube.Samples.containers;
import static org.gpusweep.input.kube.Samples.node;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.read;
import static org.gpusweep.input.kube.Samples.run;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.idle.NodeMap;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Toleration;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.ControlPlane;
import org.gpusweep.testing.Programs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports from a real API server, whose own controllers and admission are the oracle. */
class ImportIT {
  private static final int BOUND_PODS = 520;
  private static final Source OBJECTS = Source.resource("kube/every-kind.yaml");

  @TempDir static Path folder;
  private static ControlPlane plane;
  private static Manifests offline;

  @BeforeAll
  static void start() throws IOException {
    Path policy =
        write(
            "audit.yaml",
            "---\n{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata, users: [limited]}]}");
    plane =
        ControlPlane.start(
            folder,
            "--audit-policy-file=" + policy,
            "--audit-log-path=" + folder.resolve("audit.log"));
    offline = Manifests.read(OBJECTS);
    kubectl("create", "-f", write("objects.yaml", Text.read(OBJECTS)).toString());
    plane.startControllers("deployment,replicaset,replicationcontroller,statefulset,job,daemonset");
    kubectl(
        "create", "clusterrole", "reader", "--verb=list", "--resource=nodes,pods,deployments.apps");
    kubectl(
        "create",
        "clusterrolebinding",
        "reader",
        "--clusterrole=reader",
        "--user=" + ControlPlane.LIMITED);
    IntStream.range(0, BOUND_PODS)
        .parallel()
        .forEach(
            i -> {
              String resources =
                  "requests: {cpu: %sm}, limits: {memory: %sMi, nvidia.com/gpu: %s}"
                      .formatted(1 + i % 7, 1 + i % 5, i < 5 ? 1 : 0);
              String pod =
                  pod(
                      "bound-" + i + ", namespace: default",
                      "nodeName: n" + (1 + i % 2) + ", " + containers(resources));
              plane.client().resource("---\n" + pod).create();
            });
    // The DaemonSet adds one pod for each node; the CronJob is suspended.
    int pods =
        offline.unbound().pods().size()
            + offline.cluster().residents().size()
            + offline.nodes().size();
    plane.await(
        "the controllers' pods",
        () -> plane.client().pods().inNamespace("lab").list().getItems().size() >= pods);
  }

  @AfterAll
  static void stop() {
    if (plane != null) {
      plane.close();
    }
  }

  @Test
  void aLimitedUsersSnapshotHasTheServersStateAndTookOnlyLists() throws IOException {
    Path out = folder.resolve("limited.yaml");
    Programs.Finished run = importAs(ControlPlane.LIMITED, "test", out);
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err())
        .contains("no replicasets", "no limitranges")
        .containsPattern("no deviceclasses, .*, podgroups, .*: listing them is forbidden");

    Manifests snapshot = Manifests.read(Source.of(out));
    Result result = run(snapshot.cluster(), Workload.of(List.of()), false);
    assertThat(result.warnings()).anyMatch(warning -> warning.contains("no limitranges"));
    assertThat(snapshot.cluster().residents().size() + snapshot.unbound().pods().size())
        .isEqualTo(plane.client().pods().inAnyNamespace().list().getItems().size());
    Map<String, String> simulated = new TreeMap<>();
    for (NodeMap.FinalNode node : result.rows(NodeMap.TABLE)) {
      NodeState state = node.state();
      simulated.put(
          node.node().name(),
          state.usedCpuMilli()
              + " "
              + state.usedMemoryBytes()
              + " "
              + (state.gpuCount() - state.freeGpus()));
    }
    assertThat(simulated)
        .containsExactly(entry("n1", described("n1")), entry("n2", described("n2")));

    List<String> asked = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve("audit.log"), UTF_8)) {
      Tree event = Documents.parse(line, "audit");
      asked.add(event.get("verb").text() + " " + event.get("requestURI").text());
    }
    assertThat(asked)
        .allMatch(request -> request.startsWith("list ") && request.contains("limit=500"))
        .anyMatch(request -> request.contains("/pods?") && request.contains("continue="))
        .noneMatch(request -> request.contains("secrets") || request.contains("configmaps"));
  }

  @Test
  void nothingPrivateReachesASnapshot() throws IOException {
    Path out = folder.resolve("admin.json");
    Programs.Finished run = importAs(ControlPlane.ADMIN, "test", out);
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err()).isEmpty();
    assertThat(kubectl("get", "pods,deployments,cronjobs", "-n", "lab", "-o", "json"))
        .contains("PRIVATE");
    assertThat(Files.readString(out, UTF_8))
        .contains("\"CronJob\"")
        .doesNotContain("PRIVATE", "managedFields");
  }

  @Test
  void thePodsThatWeMakeOfManifestsAreThoseThatKubernetesMakes() {
    Manifests live = Manifests.live(plane.kubeconfig(ControlPlane.ADMIN), null);
    List<Pod> real = live.unbound().pods().stream().filter(Pod::isOrdinary).toList();
    assertThat(real.stream().map(ImportIT::essence))
        .hasSizeGreaterThan(8)
        .containsExactlyInAnyOrderElementsOf(
            offline.unbound().pods().stream().map(ImportIT::essence).toList());
    assertThat(live.cluster().nodes()).isEqualTo(offline.cluster().nodes());
    assertThat(live.cluster().objects().storage().claims().keySet())
        .isEqualTo(offline.cluster().objects().storage().claims().keySet());
  }

  @Test
  void kubectlsDumpsGiveWhatAnImportGives() throws IOException {
    Manifests live = Manifests.live(plane.kubeconfig(ControlPlane.ADMIN), "test");
    String kinds =
        Arrays.stream(Kind.values())
            .filter(k -> !k.isCustom())
            .map(k -> k.plural)
            .collect(Collectors.joining(","));
    for (String format : List.of("yaml", "json")) {
      Path dump =
          write(
              "dump." + format, kubectl("get", kinds, "-A", "--show-managed-fields", "-o", format));
      Manifests read = Manifests.read(Source.of(dump));
      assertThat(read.cluster()).isEqualTo(live.cluster());
      assertThat(read.unbound().pods()).isEqualTo(live.unbound().pods());
    }
  }

  @Test
  void aMistypedContextIsAUsageErrorAndWritesNothing() {
    Path out = folder.resolve("none.yaml");
    Programs.Finished run = importAs(ControlPlane.ADMIN, "tset", out);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("unknown context 'tset'").hasLineCount(1);
    assertThat(out).doesNotExist();
  }

  /** All but what is random in a real cluster, and the tolerations for nodes that have failed. */
  private static String essence(Pod pod) {
    PodRules rules = pod.spec().rules();
    Set<String> labels = new TreeSet<>(pod.labels().keySet());
    PodShape shape = pod.shape();
    List<Toleration> tolerations =
        rules.tolerations().stream()
            .filter(t -> !t.key().startsWith("node.kubernetes.io/"))
            .toList();
    return List.of(
            shape,
            shape.memoryBytes(),
            shape.scoredCpuMilli(),
            shape.scoredMemoryBytes(),
            pod.spec().priority(),
            labels,
            pod.spec().startup(),
            pod.spec().gang(),
            rules.toBuilder().tolerations(tolerations).build())
        .toString()
        .replace(pod.labels().getOrDefault(Ownership.TEMPLATE_HASH, "HASH"), "HASH");
  }

  /** The requests that kubectl adds up for a node. */
  private static String described(String node) {
    String text = kubectl("describe", "node", node);
    Function<String, BigDecimal> requested =
        resource -> {
          Matcher row =
              Pattern.compile("(?s)Allocated resources:.*?\n  " + resource + " +(\\S+)")
                  .matcher(text);
          assertThat(row.find()).as(text).isTrue();
          return Quantities.parse(row.group(1));
        };
    return Quantities.milli(requested.apply("cpu"))
        + " "
        + Quantities.units(requested.apply("memory"))
        + " "
        + Quantities.units(requested.apply("nvidia.com/gpu"));
  }

  private static Programs.Finished importAs(String user, String context, Path out) {
    System.setProperty(KubectlProxy.PROGRAM_PROPERTY, Programs.find("kubectl").toString());
    try {
      return Cli.run(
          "import", "--kubeconfig", plane.kubeconfig(user), "--context", context, "--out", out);
    } finally {
      System.clearProperty(KubectlProxy.PROGRAM_PROPERTY);
    }
  }

  private static String kubectl(String... arguments) {
    List<String> command = new ArrayList<>(List.of(Programs.find("kubectl").toString()));
    command.add("--kubeconfig=" + plane.kubeconfig(ControlPlane.ADMIN));
    command.add("--cache-dir=" + folder.resolve("cache"));
    command.addAll(List.of(arguments));
    Programs.Finished run = Programs.run(command.toArray(String[]::new));
    assertThat(run.status()).as(run.err()).isZero();
    return run.out();
  }

  private static Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text, UTF_8);
  }
}
