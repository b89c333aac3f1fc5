package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Setup;

/** Manifests in YAML's flow style, each on one line. */
final class Samples {
  static final String ONE_GPU = containers("limits: {cpu: 1, nvidia.com/gpu: 1}");
  static final String NODE = node("n1", "", "cpu: 64, memory: 256Gi, pods: 110, nvidia.com/gpu: 8");

  private Samples() {}

  /** Object i, from 0, stands on line 2i + 1 of {@code in.yaml}. */
  static Manifests read(String... objects) {
    String text =
        Arrays.stream(objects)
            .map(o -> o.replace('\n', ' '))
            .collect(Collectors.joining("\n---\n"));
    return Manifests.read(Source.ofBytes("in.yaml", text.getBytes(UTF_8)));
  }

  /** The objects beside {@link #NODE}, which comes last. */
  static Manifests onNode(String... objects) {
    return read(Stream.concat(Arrays.stream(objects), Stream.of(NODE)).toArray(String[]::new));
  }

  static Pod only(String... objects) {
    List<Pod> pods = onNode(objects).unbound().pods();
    assertThat(pods).hasSize(1);
    return pods.get(0);
  }

  static List<String> names(List<Pod> pods) {
    return pods.stream().map(Pod::name).toList();
  }

  static List<String> unbound(String... objects) {
    return names(onNode(objects).unbound().pods());
  }

  /** An object whose metadata starts with its name, as in {@code "web, namespace: a"}. */
  static String object(String kind, String metadata, String body) {
    String version = requireNonNull(Kind.of(kind, "")).apiVersion;
    return "{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}"
        .formatted(version, kind, metadata, body);
  }

  static String node(String name, String labels, String allocatable) {
    return object(
        "Node",
        name + ", labels: {" + labels + "}",
        "status: {allocatable: {" + allocatable + "}}");
  }

  static String pod(String metadata, String spec) {
    return object("Pod", metadata, "spec: {" + spec + "}");
  }

  static String containers(String... resources) {
    return IntStream.range(0, resources.length)
        .mapToObj(i -> "{name: c%s, image: 'app:1', resources: {%s}}".formatted(i, resources[i]))
        .collect(Collectors.joining(", ", "containers: [", "]"));
  }

  /** A selector and a template with the label {@code app}. */
  static String template(String app, String podSpec) {
    return "selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %1$s}}, spec: {%s}}"
        .formatted(app, podSpec);
  }

  static String controller(String kind, String metadata, String settings) {
    return object(kind, metadata, "spec: {" + settings + ", " + template("a", ONE_GPU) + "}");
  }

  static String ownedBy(String kind, String name) {
    return ", ownerReferences: [{kind: %s, name: %s, controller: true}]".formatted(kind, name);
  }

  static Result run(Cluster cluster, Workload workload, boolean repack) {
    Settings settings = Setup.of(cluster, workload).repack(repack).build();
    return new Simulator(Registry.builtIn()).run(settings, Set.of("placements", "nodes"));
  }

  /** Each pod's node, or empty. */
  static Map<String, String> placed(Manifests manifests, boolean repack) {
    Map<String, String> nodes = new TreeMap<>();
    run(manifests.cluster(), manifests.unbound(), repack)
        .rows(Placements.TABLE)
        .forEach(event -> nodes.put(event.pod().name(), event.node()));
    return nodes;
  }
}
