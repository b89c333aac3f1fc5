package org.gpusweep.study.simon;

import static com.fasterxml.jackson.databind.SerializationFeature.FLUSH_AFTER_WRITE_VALUE;
import static org.gpusweep.study.simon.RuleManifests.map;

import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.input.kube.GpuManifests;
import org.gpusweep.model.Disruption;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Startup;

/** Pods as the manifests of a snapshot: what decides their place, and the place that they have. */
public final class PodManifests {
  private static final String GPU = "alibabacloud.com/";

  // What a container that requests nothing counts for in scores.
  private static final long UNSTATED_CPU_MILLI = 100;
  private static final long UNSTATED_MEMORY_BYTES = 200L << 20;

  private PodManifests() {}

  /** Writes one YAML document for each pod, those on nodes first. */
  public static void write(Moment moment, List<Pod> unplaced, Writer out) throws IOException {
    YAMLMapper yaml = YAMLMapper.builder().disable(YAMLGenerator.Feature.SPLIT_LINES).build();
    try (SequenceWriter documents =
        yaml.writer().without(FLUSH_AFTER_WRITE_VALUE).writeValues(out)) {
      for (Moment.Placed placed : moment.placed()) {
        documents.write(placed(placed));
      }
      for (Pod pod : unplaced) {
        documents.write(unplaced(pod));
      }
    }
  }

  /** A pod that is held to its node by a selector, and to its devices by an annotation. */
  private static Map<String, Object> placed(Moment.Placed placed) {
    Pod pod = placed.pod();
    String node = placed.node().name();
    String host = placed.node().labels().getOrDefault(NodeTraits.HOSTNAME, node);
    PodRules rules = pod.spec().rules();
    // The filters might refuse these a second time: on a cordoned node, in another order of
    // arrival, or without their claims. A bound pod is not asked.
    boolean bind =
        !pod.pin().node().isEmpty()
            || !pod.isOrdinary()
            || !host.equals(node)
            || rules.waitsForOtherPods()
            || !rules.volumes().isEmpty();
    Map<String, Object> spec = spec(pod, Map.of(NodeTraits.HOSTNAME, host));
    if (bind) {
      spec.put("nodeName", node);
    }
    return manifest(pod, map(GPU + "gpu-index", placed.gpuIndex()), spec);
  }

  /** A pod with the mark that keeps it unplaced. A DaemonSet's still names its node. */
  private static Map<String, Object> unplaced(Pod pod) {
    String node = pod.isOrdinary() ? "" : pod.pin().node();
    Map<String, String> selector = node.isEmpty() ? Map.of() : Map.of(NodeTraits.HOSTNAME, node);
    return manifest(pod, map("simon/pod-unscheduled", "true"), spec(pod, selector));
  }

  /** In RFC 3339, or empty. */
  static String creationTime(Pod pod) {
    long time = pod.times().creationMs();
    return time == PodTimes.UNKNOWN ? "" : Instant.ofEpochMilli(time).toString();
  }

  /** It has no deletion time, or a replay of the snapshot would take the pod away again. */
  private static Map<String, Object> manifest(
      Pod pod, Map<String, Object> place, Map<String, Object> spec) {
    PodShape shape = pod.shape();
    Map<String, Object> annotations = new TreeMap<>(place);
    boolean stamped = pod.times().stamped();
    annotations.putAll(
        map(
            GPU + "creation-time",
            stamped ? "" : creationTime(pod),
            GPU + "gpu-card-model",
            shape.gpuSpec()));
    if (shape.gpuCount() > 0) {
      annotations.putAll(GpuManifests.annotations(shape));
    }
    if (pod.spec().role() == PodSpec.Role.STATIC) {
      annotations.put("kubernetes.io/config.mirror", pod.name());
    }
    if (isManifest(pod) && pod.isOrdinary() && pod.spec().disruption().remade()) {
      annotations.put(Disruption.REMADE, "true");
    }
    List<Object> owners = new ArrayList<>();
    if (pod.spec().role() == PodSpec.Role.DAEMON) {
      owners.add(
          map(
              "apiVersion",
              "apps/v1",
              "kind",
              "DaemonSet",
              "name",
              pod.spec().controllerName(),
              "controller",
              true));
    }
    Map<String, Object> metadata =
        map(
            "name",
            pod.name(),
            "namespace",
            pod.namespace(),
            "creationTimestamp",
            stamped ? creationTime(pod) : "",
            "labels",
            new TreeMap<>(pod.labels()),
            "annotations",
            annotations,
            "ownerReferences",
            owners);
    long sinceMs = pod.pin().sinceMs();
    Map<String, Object> status =
        map(
            "startTime",
            sinceMs == PodTimes.UNKNOWN ? "" : Instant.ofEpochMilli(sinceMs).toString());
    return map(
        "apiVersion", "v1", "kind", "Pod", "metadata", metadata, "spec", spec, "status", status);
  }

  private static boolean isManifest(Pod pod) {
    return !pod.namespace().isEmpty();
  }

  private static Map<String, Object> spec(Pod pod, Map<String, String> selector) {
    Map<String, Object> spec = map("containers", containers(pod));
    if (pod.spec().priority() != 0) {
      spec.put("priority", pod.spec().priority());
    }
    Disruption disruption = pod.spec().disruption();
    if (!disruption.preempts()) {
      spec.put("preemptionPolicy", "Never");
    }
    if (isManifest(pod) && disruption.graceMs() != Disruption.USUAL_GRACE_MS) {
      spec.put("terminationGracePeriodSeconds", disruption.graceMs() / 1000);
    }
    spec.putAll(RuleManifests.of(pod.spec().rules(), selector));
    return spec;
  }

  /** The first holds all requests. Others stand for those that stated none, which scores count. */
  private static List<Object> containers(Pod pod) {
    PodShape shape = pod.shape();
    long withoutCpu = (shape.scoredCpuMilli() - shape.cpuMilli()) / UNSTATED_CPU_MILLI;
    long withoutMemory = (shape.scoredMemoryBytes() - shape.memoryBytes()) / UNSTATED_MEMORY_BYTES;
    long forCpu = withoutCpu + Long.signum(shape.cpuMilli());
    long count = Math.max(1, Math.max(forCpu, withoutMemory + Long.signum(shape.memoryBytes())));
    List<Startup.Image> images = pod.spec().startup().images();
    String image = images.isEmpty() ? "unknown" : images.get(images.size() - 1).name();
    List<Object> containers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Map<String, Object> limits = i == 0 ? extendedResources(shape) : Map.of();
      Map<String, Object> requests = new LinkedHashMap<>();
      if (i < count - withoutCpu) {
        requests.put("cpu", (i == 0 ? shape.cpuMilli() : 0) + "m");
      }
      if (i < count - withoutMemory) {
        requests.put("memory", bytes(i == 0 ? shape.memoryBytes() : 0));
      }
      requests.putAll(limits);
      containers.add(
          map(
              "name",
              i == 0 ? "main" : "extra-" + i,
              "image",
              image,
              "ports",
              i == 0 ? RuleManifests.ports(pod.spec().rules()) : List.of(),
              "resources",
              map("requests", requests, "limits", limits)));
    }
    return containers;
  }

  private static Map<String, Object> extendedResources(PodShape shape) {
    Map<String, Object> amounts = new TreeMap<>();
    shape.counters().forEach((name, amount) -> amounts.put(name, amount.toString()));
    amounts.putAll(GpuManifests.resources(shape));
    return amounts;
  }

  private static String bytes(long bytes) {
    return bytes % (1 << 20) == 0 ? (bytes >> 20) + "Mi" : Long.toString(bytes);
  }
}
