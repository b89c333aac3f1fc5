package org.gpusweep.input.kube;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.TraceOptions;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PriorityLevel;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/**
 * Kubernetes objects that were read from files, a chart or a cluster. They can serve as a cluster,
 * as a workload beside any cluster, or as templates for nodes.
 */
public final class Manifests {
  private final String label;
  private final Inventory inventory;
  private final String digest;

  /** By the kinds of node that are on sale beside it. */
  private final Map<List<Node>, Assembly> asCluster = new HashMap<>();

  private Manifests(String label, ManifestFiles files) {
    this.label = label;
    inventory = files.inventory();
    NodeDevices.attach(inventory);
    digest = files.digest();
  }

  /** Whether it is a packaged chart, or a file or folder whose content is not a trace. */
  public static boolean recognises(Source source) {
    return recognises(source, TraceOptions.NONE);
  }

  /** The same, where a trace may have the columns that these options name. */
  public static boolean recognises(Source source, TraceOptions options) {
    return Helm.isChart(source) || !Traces.isTrace(source, options);
  }

  /** Reads a file, a folder or a chart. A chart's release is named after its folder or file. */
  public static Manifests read(Source source) {
    return read(source, source.stem());
  }

  /** Reads a file, a folder, or a chart as the release of this name. */
  public static Manifests read(Source source, String release) {
    Manifests manifests = new Manifests(source.label(), new ManifestFiles(source, release));
    if (manifests.inventory.objects == 0) {
      List<String> warnings = manifests.inventory.warnings.toList();
      throw new InputException(
          source.label()
              + ": holds no Kubernetes object of a kind that is read"
              + (warnings.isEmpty() ? "" : "; " + warnings.get(0)));
    }
    return manifests;
  }

  /**
   * Reads the cluster of a kubeconfig, as {@code import} does.
   *
   * @param context null for the kubeconfig's current one
   */
  public static Manifests live(Path kubeconfig, @Nullable String context) {
    try {
      Path file = Files.createTempFile("gpusweep", ".json");
      try {
        Snapshot.write(List.of(kubeconfig), context, file);
        return new Manifests(kubeconfig.toString(), new ManifestFiles(Source.of(file), ""));
      } finally {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw new InputException("cannot write a temporary snapshot: " + e.getMessage(), e);
    }
  }

  /** SHA-256 in hex: of the files that were read, and of what is read of a chart's output. */
  public String digest() {
    return digest;
  }

  /** Its PriorityClasses, by name. */
  public Map<String, PriorityLevel> priorityClasses() {
    Map<String, PriorityLevel> classes = new HashMap<>();
    inventory.priorities.forEach(
        (name, value) ->
            classes.put(
                name, new PriorityLevel(value, inventory.preempting.getOrDefault(name, true))));
    return classes;
  }

  /** The nodes in the order of the input; there may be none. */
  public List<Node> nodes() {
    return inventory.nodes.stream().map(this::withAttachLimits).toList();
  }

  /** The nodes and the pods that are bound to them, with all of the input's warnings. */
  public Cluster cluster() {
    return cluster(List.of());
  }

  /** The same where an autoscaler may add these kinds of node, so that it need have none. */
  public Cluster cluster(List<Node> onSale) {
    Assembly assembly = asCluster(onSale);
    List<Pod> bound = assembly.pods().stream().filter(pod -> !pod.pin().node().isEmpty()).toList();
    return new Cluster(nodes(), bound, assembly.objects(), assembly.warnings());
  }

  /** The pods that wait for a node of {@link #cluster}, and those that its controllers lack. */
  public Workload unbound() {
    return unbound(List.of());
  }

  public Workload unbound(List<Node> onSale) {
    List<Pod> pods =
        asCluster(onSale).pods().stream().filter(p -> p.pin().node().isEmpty()).toList();
    return new Workload(pods, ClusterObjects.NONE, List.of(), asCluster(onSale).unmade());
  }

  /**
   * The pods as a workload for a cluster, less those that it already runs. A pod that is bound to
   * one of its nodes keeps that node as its pin.
   *
   * @param clusterManifests what the cluster was read from, whose limit ranges, classes and
   *     controllers apply; null if that was a trace
   */
  public Workload workloadBeside(Cluster cluster, @Nullable Manifests clusterManifests) {
    return workloadBeside(cluster, clusterManifests, List.of());
  }

  public Workload workloadBeside(
      Cluster cluster, @Nullable Manifests clusterManifests, List<Node> onSale) {
    Inventory base = clusterManifests == null ? new Inventory() : clusterManifests.inventory;
    Assembly assembly = new Assembly(inventory, base, cluster.nodes(), onSale, false);
    List<String> warnings = new ArrayList<>(assembly.warnings());
    if (assembly.pods().isEmpty() && assembly.objects().daemonSets().isEmpty()) {
      warnings.add("a workload's manifests add no pods to the cluster");
    }
    return new Workload(assembly.pods(), assembly.objects(), warnings, assembly.unmade());
  }

  private synchronized Assembly asCluster(List<Node> onSale) {
    if (!asCluster.containsKey(onSale)) {
      if (inventory.nodes.isEmpty() && onSale.isEmpty()) {
        throw new InputException(label + ": a cluster needs at least one Node, but this has none");
      }
      double memory =
          inventory.nodes.stream().mapToDouble(n -> (double) n.type().memoryBytes()).sum();
      if (memory > (double) Limits.MAX_TOTAL_MEMORY_BYTES) {
        throw new InputException(
            label + ": " + Limits.exceeded(Limits.MAX_TOTAL_MEMORY_BYTES, "bytes on all nodes"));
      }
      asCluster.put(
          onSale, new Assembly(inventory, new Inventory(), inventory.nodes, onSale, true));
    }
    return Objects.requireNonNull(asCluster.get(onSale));
  }

  private Node withAttachLimits(Node node) {
    Map<String, Integer> limits = inventory.attachLimits.getOrDefault(node.name(), Map.of());
    NodeTraits old = node.traits();
    return limits.isEmpty()
        ? node
        : new Node(
            node.name(),
            node.type(),
            node.labels(),
            new NodeTraits(old.taints(), old.cordoned(), old.imageBytes(), limits));
  }
}
