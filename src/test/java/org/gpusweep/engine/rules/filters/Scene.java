package org.gpusweep.engine.rules.filters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.scheduler.Explanation;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;

/**
 * Four nodes of 10 CPUs and 10 GiB, and whatever a test adds in flow YAML: {@code a1} and {@code
 * a2} in zone {@code a}, {@code b1} in zone {@code b}, and {@code bare} in none. {@code ZONE} and
 * {@code HOST} stand for the labels, and {@code REQUIRED} and {@code PREFERRED} for the long keys.
 */
public final class Scene {
  private final Map<String, String> nodeSpecs = new HashMap<>();
  private final Map<String, String> nodeStatuses = new HashMap<>();
  private final List<String> objects = new ArrayList<>();

  public static Scene scene() {
    return new Scene();
  }

  public Scene nodeSpec(String node, String members) {
    nodeSpecs.put(node, members);
    return this;
  }

  public Scene nodeStatus(String node, String members) {
    nodeStatuses.put(node, ", " + members);
    return this;
  }

  /** An object of the core group, or of storage. */
  public Scene with(String kind, String metadata, String members) {
    String version = kind.matches("StorageClass|CSINode") ? "storage.k8s.io/v1" : "v1";
    objects.add(
        "{apiVersion: %s, kind: %s, metadata: {%s}, %s}"
            .formatted(version, kind, metadata, members));
    return this;
  }

  /** A resident with the label {@code app}. */
  public Scene on(String node, String app) {
    return on(node, app, "");
  }

  public Scene on(String node, String app, String spec) {
    return resident(node, "labels: {app: " + app + "}", spec);
  }

  public Scene resident(String node, String metadata, String spec) {
    String bound = "nodeName: " + node + (spec.isEmpty() ? "" : ", " + spec);
    return pod("name: r" + objects.size() + ", " + metadata, bound);
  }

  /** A pending pod with the label {@code app: web}. They arrive in this order. */
  public Scene arrives(String spec) {
    return pod("name: p" + (100 + objects.size()) + ", labels: {app: web}", spec);
  }

  private Scene pod(String metadata, String spec) {
    String containers = spec.contains("containers:") ? "" : "containers: [{name: c, image: i}], ";
    return with("Pod", metadata, "spec: {" + containers + spec + "}");
  }

  /** Places every pending pod but the last, and explains that one. */
  public Explanation explain(Policy policy) {
    Manifests manifests = read();
    LiveCluster cluster = Seated.of(manifests, policy);
    List<Pod> pods = manifests.unbound().pods();
    Pod last = pods.get(pods.size() - 1);
    pods.subList(0, pods.size() - 1).forEach(pod -> assertThat(cluster.place(pod)).isNotNull());
    int cached = cluster.scheduler().select(last);
    Explanation explanation = cluster.scheduler().explain(last, cluster.nodes().size());
    assertThat(cluster.scheduler().select(last)).isEqualTo(cached);
    return explanation;
  }

  public Manifests read() {
    List<String> documents = new ArrayList<>(objects);
    for (String node : List.of("a1", "a2", "b1", "bare")) {
      String zone =
          node.equals("bare")
              ? ""
              : ", ZONE: " + node.charAt(0) + ", gen: '" + node.charAt(1) + "'";
      documents.add(
          """
          {apiVersion: v1, kind: Node, metadata: {name: %s, labels: {HOST: %1$s%s}}, spec: {%s},
           status: {allocatable: {cpu: 10, memory: 10Gi, pods: 110, nvidia.com/gpu: 4}%s}}"""
              .formatted(
                  node,
                  zone,
                  nodeSpecs.getOrDefault(node, ""),
                  nodeStatuses.getOrDefault(node, "")));
    }
    String yaml =
        ("---\n" + String.join("\n---\n", documents))
            .replace("ZONE", NodeTraits.ZONE)
            .replace("HOST", NodeTraits.HOSTNAME)
            .replace("REQUIRED", "requiredDuringSchedulingIgnoredDuringExecution")
            .replace("PREFERRED", "preferredDuringSchedulingIgnoredDuringExecution");
    return Manifests.read(Source.ofBytes("scene.yaml", yaml.getBytes(UTF_8)));
  }
}
