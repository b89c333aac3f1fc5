package org.gpusweep.job;

import java.io.Serializable;
import java.util.List;
import org.gpusweep.input.Source;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Workload;
import org.gpusweep.trace.Traces;
import org.jspecify.annotations.Nullable;

/** A file or folder on the driver. It is parsed once, as what its content shows it to be. */
final class InputFile {
  private final Source source;
  private final String release;
  private @Nullable ClusterContents cluster;
  private @Nullable Workload trace;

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
    return source.digest();
  }

  ClusterContents asCluster() {
    if (cluster == null) {
      cluster = new ClusterContents(Traces.cluster(source), Workload.of(List.of()));
    }
    return cluster;
  }

  /** Its pods, as they would be created on that cluster. */
  Workload asWorkload(InputFile clusterFile) {
    if (trace == null) {
      trace = Traces.workload(source);
    }
    return trace;
  }
}
