package org.gpusweep.study.job;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.gpusweep.engine.features.phases.App;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.OutageList;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.Outages;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/** A file or folder on the driver. It is parsed once, as what its content shows it to be. */
final class InputFile {
  private final Source source;
  private final String release;
  private @Nullable ClusterContents cluster;
  private @Nullable Workload trace;
  private @Nullable Manifests manifests;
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

  String digest() {
    Manifests objects = manifests();
    return objects == null ? source.digest() : objects.digest();
  }

  /** What it holds, as one of the kinds that a setting can ask for, when used on that cluster. */
  <T> T as(Class<T> kind, InputFile clusterFile) {
    Map<Class<?>, Supplier<Object>> readers =
        Map.of(
            ClusterContents.class,
            this::asCluster,
            Workload.class,
            () -> asWorkload(clusterFile),
            App.class,
            () -> new App(asWorkload(clusterFile)),
            Node.class,
            this::asNode,
            Outages.class,
            () -> OutageList.read(source));
    return kind.cast(Objects.requireNonNull(readers.get(kind), kind.getName()).get());
  }

  private ClusterContents asCluster() {
    if (cluster == null) {
      Manifests objects = manifests();
      cluster =
          objects == null
              ? new ClusterContents(Traces.cluster(source), Workload.of(List.of()))
              : new ClusterContents(objects.cluster(), objects.unbound());
    }
    return cluster;
  }

  /** Its pods, as they would be created on that cluster. */
  private Workload asWorkload(InputFile clusterFile) {
    Manifests objects = manifests();
    if (objects != null) {
      return objects.workloadBeside(clusterFile.asCluster().cluster(), clusterFile.manifests());
    }
    if (trace == null) {
      trace = Traces.workload(source);
    }
    return trace;
  }

  private Node asNode() {
    Manifests objects = manifests();
    List<Node> nodes = objects == null ? asCluster().cluster().nodes() : objects.nodes();
    if (nodes.size() != 1) {
      throw new InputException(
          source + ": holds " + nodes.size() + " nodes, but a template is exactly one");
    }
    return nodes.get(0);
  }

  /** Null for a trace. */
  private @Nullable Manifests manifests() {
    if (!examined && Manifests.recognises(source)) {
      manifests = release.isEmpty() ? Manifests.read(source) : Manifests.read(source, release);
    }
    examined = true;
    return manifests;
  }
}
