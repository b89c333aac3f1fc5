package org.gpusweep.engine.rules.filters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.rules.filters.RandomManifests.Manifest;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Device;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.ControlPlane;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Puts pods with claims to a real kube-scheduler. For each, ours decides from a dump of the pods
 * and claims as they then are.
 */
class DevicesIT {
  private static final String GATE = "--feature-gates=DRAPartitionableDevices=true";
  private static final int SCENARIOS = Integer.getInteger("scenarios", 40);
  private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);

  private final Map<String, Integer> seen = new TreeMap<>();

  @Test
  void theNodesThatFitTheDevicesAndTheReasonsAreTheRealOnes(@TempDir Path folder)
      throws IOException {
    List<RandomDevices> clusters =
        IntStream.range(0, SCENARIOS)
            .mapToObj(i -> new RandomDevices(FIRST_SEED + i, 7, false))
            .toList();
    List<String> disagreements = new ArrayList<>();
    try (ControlPlane plane = ControlPlane.start(folder, GATE)) {
      RandomDevices.classes().forEach(each -> RealScheduler.create(plane, each));
      clusters.forEach(each -> each.objects.forEach(object -> RealScheduler.create(plane, object)));
      String config = PreemptionIT.CONFIG.formatted(plane.kubeconfig(ControlPlane.ADMIN));
      try (RealScheduler real = new RealScheduler(plane, folder, config, GATE)) {
        for (RandomDevices cluster : clusters) {
          real.enter(cluster.nodes, List.of(), cluster.namespace);
          try {
            for (Manifest pod : cluster.pods) {
              compare(cluster, pod, plane, real);
            }
          } catch (AssertionError e) {
            disagreements.add(cluster.namespace + e.getMessage());
          }
          real.leave(List.of(cluster.namespace));
        }
      }
    }
    System.out.println(
        SCENARIOS + " scenarios, " + disagreements.size() + " disagreements: " + seen);
    assertThat(disagreements).isEmpty();
    assertThat(seen)
        .containsKeys(
            "placed",
            "unplaced",
            "several nodes",
            "several devices",
            "instances",
            "follows a claim");
  }

  private void compare(
      RandomDevices cluster, Manifest probe, ControlPlane plane, RealScheduler real)
      throws IOException {
    Manifests dump = dump(cluster, probe, plane);
    LiveCluster ours = Seated.of(dump, Registry.builtIn().policy("kube-default"));
    Pod pod = dump.unbound().pods().get(0);
    List<String> fitting =
        IntStream.range(0, ours.nodes().size())
            .filter(node -> ours.scheduler().fits(pod, node))
            .mapToObj(node -> ours.nodes().get(node).name())
            .toList();
    RealScheduler.Decision decision = real.schedule(probe);
    if (decision.node().isEmpty()) {
      count("unplaced", true);
      assertThat(fitting).as("%s's nodes; %s", probe.name(), decision).isEmpty();
      assertThat(decision.reason())
          .as("%s's reason", probe.name())
          .startsWith(ours.whyUnplaced(pod));
      return;
    }
    Set<String> scored =
        decision.scores().values().stream()
            .findAny()
            .map(Map::keySet)
            .orElse(Set.of(decision.node()));
    assertThat(fitting).as("%s's nodes", probe.name()).containsExactlyInAnyOrderElementsOf(scored);
    Map<String, Long> totals = new TreeMap<>();
    decision
        .scores()
        .values()
        .forEach(byNode -> byNode.forEach((node, score) -> totals.merge(node, score, Long::sum)));
    assertThat(totals.get(ours.nodes().get(ours.scheduler().select(pod)).name()))
        .as("the real score of our node for %s", probe.name())
        .isEqualTo(totals.get(decision.node()));
    int node = ours.scheduler().rankOf(decision.node());
    List<String> devices =
        ours.claimedBy(ours.bind(pod, node, ours.scheduler().chooseDevices(pod, node))).stream()
            .map(Device::name)
            .toList();
    assertThat(devices).as("%s's devices", probe.name()).isEqualTo(allocated(probe, plane));
    count("placed", true);
    count("several nodes", scored.size() > 1);
    count("several devices", devices.size() > 1);
    count("instances", devices.toString().contains("mig"));
    count("follows a claim", pod.shape().claims().isShared());
  }

  private static List<String> allocated(Manifest pod, ControlPlane plane) throws IOException {
    List<String> devices = new ArrayList<>();
    for (JsonNode claim : new ObjectMapper().readTree(pod.json()).at("/spec/resourceClaims")) {
      String now =
          plane
              .client()
              .raw(claimsOf(pod.namespace()) + "/" + claim.get("resourceClaimName").asText());
      devices.addAll(
          new ObjectMapper().readTree(now).at("/status/allocation").findValuesAsText("device"));
    }
    return devices;
  }

  private static String claimsOf(String namespace) {
    return "/apis/" + RandomDevices.VERSION + "/namespaces/" + namespace + "/resourceclaims";
  }

  private static Manifests dump(RandomDevices cluster, Manifest probe, ControlPlane plane) {
    List<String> documents = new ArrayList<>();
    Stream.of(RandomDevices.classes(), cluster.objects, cluster.nodes, List.of(probe))
        .flatMap(List::stream)
        .filter(each -> !each.kind().equals("ResourceClaim"))
        .forEach(each -> documents.add(each.json()));
    documents.add(plane.client().raw(claimsOf(cluster.namespace)));
    documents.add(
        plane
            .client()
            .raw(
                "/api/v1/namespaces/"
                    + cluster.namespace
                    + "/pods?fieldSelector=metadata.name!%3Dlast"));
    return Manifests.read(
        Source.ofBytes("dump.json", String.join("\n", documents).getBytes(UTF_8)));
  }

  private void count(String what, boolean happened) {
    if (happened) {
      seen.merge(what, 1, Integer::sum);
    }
  }
}
