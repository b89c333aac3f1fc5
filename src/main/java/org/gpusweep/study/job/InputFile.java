package org.gpusweep.study.job;

import java.io.Serializable;
import java.util.List;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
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

  InputFile(Source source) {
    this(source, "");
  }

  /** With the release name to render it under, should it be a Helm chart. */
  InputFile(Source source, String release) {
    this.source = source;
    this.release = release;
  }

  Source source() {
    return source;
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

  ClusterContents asCluster() {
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
  Workload asWorkload(InputFile clusterFile) {
    Manifests objects = manifests();
    if (objects != null) {
      return objects.workloadBeside(clusterFile.asCluster().cluster(), clusterFile.manifests());
    }
    if (trace == null) {
      trace = Traces.workload(source);
    }
    return trace;
  }

  /** Its nodes, of which manifests may hold none. */
  List<Node> nodes() {
    Manifests objects = manifests();
    return objects == null ? asCluster().cluster().nodes() : objects.nodes();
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
