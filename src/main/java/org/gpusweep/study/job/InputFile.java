package org.gpusweep.study.job;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.gpusweep.engine.features.phases.App;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.ClusterFit;
import org.gpusweep.input.trace.OutageList;
import org.gpusweep.input.trace.PriceList;
import org.gpusweep.input.trace.PriorityNames;
import org.gpusweep.input.trace.TraceFormat;
import org.gpusweep.input.trace.TraceOptions;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.input.trace.WattsList;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeCatalog;
import org.gpusweep.model.Outages;
import org.gpusweep.model.Prices;
import org.gpusweep.model.PriorityLevel;
import org.gpusweep.model.Watts;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder on the driver. It is parsed once for each way to read it, as what its content
 * shows it to be.
 */
final class InputFile {
  private final Source source;
  private final String release;
  private final Map<Map.Entry<TraceOptions, List<Node>>, ClusterContents> clusters =
      new HashMap<>();
  private final Map<TraceOptions, Workload> traces = new HashMap<>();
  private final IdentityHashMap<Cluster, Workload> admitted = new IdentityHashMap<>();
  private @Nullable Manifests manifests;
  private @Nullable NodeCatalog catalog;
  private boolean examined;

  /** A cluster, and the pods in its files that have no node yet. */
  record ClusterContents(Cluster cluster, Workload unbound) implements Serializable {}

  /** With the release name to render it under, should it be a Helm chart. */
  InputFile(Source source, String release) {
    this.source = source;
    this.release = release;
  }

  Source source() {
    return source;
  }

  String release() {
    return release;
  }

  String location() {
    return source.location();
  }

  /** Equal for files that give the same contents. */
  String identity() {
    return release.isEmpty() ? location() : location() + "/" + release;
  }

  /** Call it once the file has been read. */
  String digest() {
    return manifests == null ? source.digest() : manifests.digest();
  }

  boolean isManifests() {
    return manifests != null;
  }

  boolean isNodeList() {
    return manifests == null && !clusters.isEmpty();
  }

  boolean isPodList() {
    return !traces.isEmpty();
  }

  /** What it holds, as one of the kinds that a setting can ask for. */
  <T> T as(Class<T> kind, Reading reading) {
    Map<Class<?>, Supplier<Object>> readers =
        Map.of(
            ClusterContents.class,
            () -> asCluster(reading),
            Workload.class,
            () -> asWorkload(reading),
            App.class,
            () -> new App(asWorkload(reading)),
            Node.class,
            () -> asNode(reading),
            Outages.class,
            () -> OutageList.read(source),
            Prices.class,
            () -> PriceList.read(source),
            Watts.class,
            () -> WattsList.read(source),
            NodeCatalog.class,
            this::asCatalog);
    return kind.cast(Objects.requireNonNull(readers.get(kind), kind.getName()).get());
  }

  private ClusterContents asCluster(Reading reading) {
    Manifests objects = manifests(reading.nodes());
    List<Node> onSale = onSale(reading);
    return objects == null
        ? clusters.computeIfAbsent(
            Map.entry(reading.nodes(), onSale),
            first ->
                new ClusterContents(
                    Traces.cluster(source, reading.nodes().columns(), !onSale.isEmpty()),
                    Workload.of(List.of())))
        : clusters.computeIfAbsent(
            Map.entry(TraceOptions.NONE, onSale),
            first -> new ClusterContents(objects.cluster(onSale), objects.unbound(onSale)));
  }

  /** Its pods, as they would be created on the cluster. */
  private Workload asWorkload(Reading reading) {
    Cluster cluster = reading.cluster().asCluster(reading).cluster();
    Manifests ofCluster = reading.cluster().manifests;
    Manifests objects = manifests(reading.pods());
    if (objects != null) {
      return admitted.computeIfAbsent(
          cluster, nodes -> objects.workloadBeside(nodes, ofCluster, onSale(reading)));
    }
    Workload trace =
        traces.computeIfAbsent(reading.pods(), options -> Traces.workload(source, options));
    InputFile template = reading.template();
    List<Node> added =
        new ArrayList<>(template == null ? List.of() : List.of(template.asNode(reading)));
    InputFile onSale = reading.catalog();
    added.addAll(onSale(reading));
    // Kubernetes and Slurm each spell models their own way, which the other file cannot know.
    boolean byWords =
        ofCluster != null
            || (onSale != null && onSale.isManifests())
            || reading.pods().format() == TraceFormat.SACCT;
    Map<String, PriorityLevel> classes = ofCluster == null ? Map.of() : ofCluster.priorityClasses();
    return ClusterFit.of(
        PriorityNames.resolve(trace, classes, source.label()), cluster.nodes(), added, byWords);
  }

  private static List<Node> onSale(Reading reading) {
    InputFile file = reading.catalog();
    return file == null ? List.of() : file.asCatalog().types();
  }

  private NodeCatalog asCatalog() {
    if (catalog == null) {
      Manifests objects = manifests(TraceOptions.NONE);
      Cluster listed = objects == null ? Traces.catalog(source) : objects.cluster();
      List<String> warnings = new ArrayList<>(listed.warnings());
      if (!listed.residents().isEmpty() || !listed.objects().daemonSets().isEmpty()) {
        warnings.add(
            source.label()
                + ": only the Nodes of a catalog are read; DaemonSets count if the cluster has them");
      }
      catalog = new NodeCatalog(listed.nodes(), warnings);
    }
    return catalog;
  }

  private Node asNode(Reading reading) {
    Manifests objects = manifests(reading.nodes());
    List<Node> nodes = objects == null ? asCluster(reading).cluster().nodes() : objects.nodes();
    if (nodes.size() != 1) {
      throw new InputException(
          source + ": holds " + nodes.size() + " nodes, but a template is exactly one");
    }
    return nodes.get(0);
  }

  /** Null for a trace. */
  private @Nullable Manifests manifests(TraceOptions options) {
    if (!examined && Manifests.recognises(source, options)) {
      manifests = release.isEmpty() ? Manifests.read(source) : Manifests.read(source, release);
    }
    examined = true;
    return manifests;
  }
}
