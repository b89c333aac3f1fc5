package org.gpusweep.bench;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a synthetic {@code kubectl get} dump: 30 pods a node, of which two belong to DaemonSets
 * and the others to ReplicaSets of about 50, some with anti-affinity or a spread constraint.
 *
 * <p>Arguments: the file ({@code .json} or {@code .yaml}), the nodes, and {@code lean} or {@code
 * full}. Full pods also carry managed fields, an environment and a status.
 */
public final class Dump {
  private static final int PODS_PER_NODE = 28;
  private static final int PODS_PER_SET = 50;
  private static final int GPUS = 8;
  private static final List<String> MODELS = List.of("NVIDIA-A100", "NVIDIA-L4", "Tesla-T4");

  private final Random random = new Random(1);
  private final JsonGenerator out;
  private final boolean full;

  /** JSON is written without indentation, so it takes more content to reach the same size. */
  private final boolean json;

  private Dump(JsonGenerator out, boolean full) {
    this.out = out;
    this.full = full;
    json = !(out instanceof YAMLGenerator);
  }

  public static void main(String[] args) throws IOException {
    JsonFactory factory =
        args[0].endsWith(".json")
            ? new JsonFactory()
            : new YAMLFactory().enable(YAMLGenerator.Feature.MINIMIZE_QUOTES);
    ObjectMapper mapper = new ObjectMapper(factory);
    mapper.disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
    try (JsonGenerator out = mapper.createGenerator(Files.newBufferedWriter(Path.of(args[0])))) {
      out.writeStartObject();
      out.writeStringField("apiVersion", "v1");
      out.writeArrayFieldStart("items");
      new Dump(out, args[2].equals("full")).items(Integer.parseInt(args[1]));
      out.writeEndArray();
      out.writeStringField("kind", "List");
      out.writeEndObject();
    }
  }

  private void items(int nodes) throws IOException {
    // By the GPUs that each pod takes; together they fill seven of a node's eight.
    int[] slots = new int[PODS_PER_NODE];
    System.arraycopy(new int[] {4, 2, 1}, 0, slots, 0, 3);
    for (int node = 0; node < nodes; node++) {
      out.writeObject(node(node));
    }
    for (String daemon : List.of("agent", "exporter")) {
      Map<String, Object> spec = map("containers", List.of(container(daemon, 100, 0)));
      out.writeObject(controller("DaemonSet", daemon, "system", spec, map()));
      for (int node = 0; node < nodes; node++) {
        out.writeObject(pod("DaemonSet", daemon, "system", spec, node));
      }
    }
    for (int slot = 0; slot < PODS_PER_NODE; slot++) {
      for (int first = 0; first < nodes; first += PODS_PER_SET) {
        String app = "service-" + slot + "-" + first / PODS_PER_SET;
        String namespace = "team-" + random.nextInt(100);
        int replicas = Math.min(PODS_PER_SET, nodes - first);
        Map<String, Object> spec = spec(app, slots[slot], first);
        out.writeObject(controller("ReplicaSet", app, namespace, spec, map("replicas", replicas)));
        for (int i = 0; i < replicas; i++) {
          out.writeObject(pod("ReplicaSet", app, namespace, spec, first + i));
        }
      }
    }
  }

  private static String modelOf(int node) {
    return MODELS.get(node / PODS_PER_SET % MODELS.size());
  }

  private Object node(int node) {
    String name = "node-" + node;
    Object labels =
        map(
            "kubernetes.io/hostname",
            name,
            "topology.kubernetes.io/zone",
            "zone-" + node % 3,
            "nvidia.com/gpu.product",
            modelOf(node));
    Object room = map("cpu", "95500m", "memory", "768Gi", "pods", "110", "nvidia.com/gpu", GPUS);
    return map(
        "apiVersion",
        "v1",
        "kind",
        "Node",
        "metadata",
        map("name", name, "uid", uid(), "labels", labels),
        "status",
        map(
            "allocatable",
            room,
            "capacity",
            room,
            "conditions",
            List.of(map("type", "Ready", "status", "True"))));
  }

  private Map<String, Object> spec(String app, int gpus, int firstNode) {
    int cpuMilli =
        gpus > 0 ? 2000 * gpus * (1 + random.nextInt(3)) : 250 * (1 + random.nextInt(12));
    Map<String, Object> spec = map("containers", List.of(container(app, cpuMilli, gpus)));
    Object selector = map("matchLabels", map("app", app));
    int rule = random.nextInt(10);
    if (rule == 0) {
      Object term = map("labelSelector", selector, "topologyKey", "kubernetes.io/hostname");
      spec.put(
          "affinity",
          map(
              "podAntiAffinity",
              map("requiredDuringSchedulingIgnoredDuringExecution", List.of(term))));
    } else if (rule == 1) {
      Object spread =
          map(
              "labelSelector",
              selector,
              "maxSkew",
              2,
              "topologyKey",
              "topology.kubernetes.io/zone",
              "whenUnsatisfiable",
              "DoNotSchedule");
      spec.put("topologySpreadConstraints", List.of(spread));
    } else if (rule < 5 && gpus > 0) {
      spec.put("nodeSelector", map("nvidia.com/gpu.product", modelOf(firstNode)));
    }
    spec.put(
        "tolerations",
        List.of(
            map(
                "key",
                "node.kubernetes.io/not-ready",
                "operator",
                "Exists",
                "effect",
                "NoExecute",
                "tolerationSeconds",
                300)));
    return spec;
  }

  private Object container(String app, int cpuMilli, int gpus) {
    Map<String, Object> amounts =
        map("cpu", cpuMilli + "m", "memory", cpuMilli * (2 << random.nextInt(3)) + "Mi");
    if (gpus > 0) {
      amounts.put("nvidia.com/gpu", gpus);
    }
    Map<String, Object> container =
        map(
            "name",
            "main",
            "image",
            "registry.example.com/" + app + ":1.4.2",
            "imagePullPolicy",
            "IfNotPresent",
            "resources",
            map("limits", amounts, "requests", amounts));
    container.put(
        "env",
        IntStream.range(0, full ? 30 : json ? 4 : 1)
            .mapToObj(i -> map("name", "SETTING_" + i, "value", uid()))
            .toList());
    return container;
  }

  private Object controller(
      String kind, String app, String namespace, Object podSpec, Map<String, Object> spec) {
    spec.put("selector", map("matchLabels", map("app", app)));
    spec.put("template", map("metadata", map("labels", map("app", app)), "spec", podSpec));
    return map(
        "apiVersion",
        "apps/v1",
        "kind",
        kind,
        "metadata",
        map("name", app, "namespace", namespace),
        "spec",
        spec);
  }

  private Object pod(
      String kind, String app, String namespace, Map<String, Object> template, int node) {
    String created = Instant.ofEpochSecond(1_700_000_000L + random.nextInt(10_000_000)).toString();
    Map<String, Object> metadata =
        map(
            "name",
            app + "-" + node,
            "namespace",
            namespace,
            "uid",
            uid(),
            "creationTimestamp",
            created,
            "labels",
            map("app", app),
            "ownerReferences",
            List.of(map("apiVersion", "apps/v1", "kind", kind, "name", app, "controller", true)));
    Map<String, Object> spec = new LinkedHashMap<>(template);
    spec.put("nodeName", "node-" + node);
    Map<String, Object> status = map("phase", "Running");
    if (full) {
      Map<String, Object> fields = map();
      for (int i = 0; i < (json ? 76 : 45); i++) {
        fields.put(
            "k:{\"name\":\"SETTING_" + i + "\"}",
            map(".", map(), "f:name", map(), "f:value", map()));
      }
      metadata.put(
          "managedFields", List.of(map("manager", "kube-controller-manager", "fieldsV1", fields)));
      status.put(
          "conditions",
          Stream.of("Initialized", "Ready", "ContainersReady", "PodScheduled")
              .map(type -> map("type", type, "status", "True", "lastTransitionTime", created))
              .toList());
      status.put(
          "containerStatuses",
          List.of(map("name", "main", "containerID", uid(), "ready", true, "restartCount", 0)));
    }
    return map(
        "apiVersion", "v1", "kind", "Pod", "metadata", metadata, "spec", spec, "status", status);
  }

  private String uid() {
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  private static Map<String, Object> map(Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }
}
