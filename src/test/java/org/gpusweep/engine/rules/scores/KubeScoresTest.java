package org.gpusweep.engine.rules.scores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.engine.rules.filters.Scene.scene;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.gpusweep.engine.rules.filters.Scene;
import org.gpusweep.engine.scheduler.Explanation;
import org.gpusweep.engine.spec.Policy;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each row gives the scores of the nodes a1, a2, b1 and bare, worked out by hand. */
class KubeScoresTest {
  private static final String WEB = "labelSelector: {matchLabels: {app: web}}";

  /** The plugin is written as its name and then any options, such as {@code gpu-weight=1}. */
  private static DynamicTest row(String sentence, String plugin, Scene scene, long... expected) {
    String[] words = plugin.split("[ =]");
    Map<String, String> options = new HashMap<>();
    for (int i = 1; i < words.length; i += 2) {
      options.put(words[i], words[i + 1]);
    }
    Policy policy = new Policy("test", List.of(new Policy.Score(words[0], 1, options)), "");
    return DynamicTest.dynamicTest(
        sentence,
        () ->
            assertThat(
                    scene.explain(policy).best().stream()
                        .sorted(Comparator.comparing(best -> best.node().name()))
                        .mapToLong(Explanation.Ranked::total)
                        .toArray())
                .containsExactly(expected));
  }

  private static String asks(String resources) {
    return "containers: [{name: c, image: i, resources: {limits: {" + resources + "}}}]";
  }

  /** The node a1 holds half of its CPU, a tenth of its memory and half of its GPUs. */
  private static Scene loaded(String resources) {
    return scene()
        .on("a1", "x", asks("cpu: 5, memory: 1Gi, nvidia.com/gpu: 2"))
        .arrives(asks(resources));
  }

  @TestFactory
  Stream<DynamicTest> resources() {
    String small = "cpu: 1, memory: 1Gi";
    String gpu = small + ", nvidia.com/gpu: 1";
    String fit = "node-resources-fit";
    String most = fit + " strategy=most-allocated gpu-weight=1";
    return Stream.of(
        row("the mean share left", fit, loaded(gpu), 60, 90, 90, 90),
        row(
            "a container without requests counts 100m and 200 MiB",
            fit,
            loaded(""),
            68,
            98,
            98,
            98),
        row("weights tilt the mean", fit + " cpu-weight=3", loaded(small), 50, 90, 90, 90),
        row("the mean share used, with GPUs", most, loaded(gpu), 51, 15, 15, 15),
        row("GPUs do not count for a pod without one", most, loaded(small), 40, 10, 10, 10),
        row(
            "balance is half the gap of two shares",
            "balanced-allocation",
            loaded(gpu),
            80,
            100,
            100,
            100),
        row(
            "and the deviation of three",
            "balanced-allocation resources=cpu-memory-gpu",
            loaded(gpu),
            76,
            92,
            92,
            92),
        row(
            "a pod without requests has no balance",
            "balanced-allocation",
            loaded(""),
            0,
            0,
            0,
            0));
  }

  @TestFactory
  Stream<DynamicTest> nodePreferences() {
    String wish =
        "{weight: %s, preference: {matchExpressions: [{key: %s, operator: In, values: ['%s']}]}}";
    String wishes = wish.formatted(20, "ZONE", "a") + ", " + wish.formatted(10, "gen", 1);
    String soft = "{key: %s, effect: PreferNoSchedule}";
    Supplier<Scene> tainted =
        () ->
            scene()
                .nodeSpec(
                    "a1", "taints: [" + soft.formatted("j") + ", " + soft.formatted("k") + "]")
                .nodeSpec("a2", "taints: [" + soft.formatted("k") + "]");
    return Stream.of(
        row(
            "weights add up, as a share of the best",
            "node-affinity",
            scene().arrives("affinity: {nodeAffinity: {PREFERRED: [" + wishes + "]}}"),
            100,
            66,
            33,
            0),
        row(
            "soft taints count against, as a share of the worst",
            "taint-toleration",
            tainted.get().arrives(""),
            0,
            50,
            100,
            100),
        row(
            "tolerated ones do not",
            "taint-toleration",
            tainted.get().arrives("tolerations: [{key: k}]"),
            0,
            100,
            100,
            100));
  }

  @TestFactory
  Stream<DynamicTest> images() {
    String image = "images: [{names: ['%s'], sizeBytes: %s}]";
    String large = image.formatted("i:latest", 1000L << 20);
    String two = "containers: [{name: c, image: i}, {name: d, image: other}]";
    return Stream.of(
        row(
            "an image counts by the share of nodes that hold it",
            "image-locality",
            scene().nodeStatus("a1", large).nodeStatus("b1", large).arrives(""),
            48,
            0,
            48,
            0),
        row(
            "each container raises the ceiling",
            "image-locality",
            scene().nodeStatus("a1", large).arrives(two),
            11,
            0,
            0,
            0),
        row(
            "the score stops at the ceiling",
            "image-locality",
            scene().nodeStatus("a1", image.formatted("i:latest", 1L << 34)).arrives(""),
            100,
            0,
            0,
            0),
        row(
            "another tag is another image",
            "image-locality",
            scene().nodeStatus("a1", image.formatted("i:2", 1L << 34)).arrives(""),
            0,
            0,
            0,
            0));
  }

  @TestFactory
  Stream<DynamicTest> podPreferences() {
    String plugin = "inter-pod-affinity";
    String wish =
        "%s: {PREFERRED: [{weight: %s, podAffinityTerm: {" + WEB + ", topologyKey: %s}}]}";
    String both =
        "affinity: {"
            + wish.formatted("podAffinity", 30, "ZONE")
            + ", "
            + wish.formatted("podAntiAffinity", 40, "HOST")
            + "}";
    String hard = "affinity: {podAffinity: {REQUIRED: [{" + WEB + ", topologyKey: ZONE}]}}";
    return Stream.of(
        row(
            "the pod's terms add up and span 0 to 100",
            plugin,
            scene().on("a1", "web").arrives(both),
            0,
            100,
            25,
            25),
        row(
            "a placed pod's terms do the same",
            plugin,
            scene().on("a1", "db", both).arrives(""),
            0,
            100,
            25,
            25),
        row(
            "a placed pod's required affinity attracts",
            plugin,
            scene().on("a1", "db", hard).arrives(""),
            100,
            100,
            0,
            0),
        row(
            "unless its weight is 0",
            plugin + " hard-weight=0",
            scene().on("a1", "db", hard).arrives(""),
            0,
            0,
            0,
            0));
  }

  @TestFactory
  Stream<DynamicTest> spread() {
    String plugin = "topology-spread";
    String soft =
        "topologySpreadConstraints: [{"
            + WEB
            + ", topologyKey: ZONE, maxSkew: 2, whenUnsatisfiable: ScheduleAnyway}]";
    Supplier<Scene> served =
        () -> scene().with("Service", "name: s", "spec: {selector: {app: web}}").on("a1", "web");
    return Stream.of(
        // Zone a: round(2 ln 4 + 1) = 4. Zone b: 1.
        row(
            "the emptier zone wins, and a node without one gets 0",
            plugin,
            scene().on("a1", "web").on("a2", "web").arrives(soft),
            25,
            25,
            100,
            0),
        // round(ln 6 + 2 + ln 5 + 4) = 9, round(2 + ln 5 + 4) = 8, 6, and 2 without a zone.
        row(
            "a Service's pods spread by default",
            plugin,
            served.get().arrives(""),
            22,
            33,
            55,
            100),
        row(
            "unless that is turned off",
            plugin + " defaults=none",
            served.get().arrives(""),
            0,
            0,
            0,
            0),
        row(
            "a pod of no Service or controller does not",
            plugin,
            scene().on("a1", "web").arrives(""),
            0,
            0,
            0,
            0));
  }
}
