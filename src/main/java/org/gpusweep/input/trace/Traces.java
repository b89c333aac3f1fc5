package org.gpusweep.input.trace;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Workload;

/** Reads lists of nodes and of pods, from CSV, Parquet or a scheduler's log. */
public final class Traces {
  private Traces() {}

  /** Whether a file or folder is a table, by its content, and not Kubernetes objects. */
  public static boolean isTrace(Source source) {
    return isTrace(source, TraceOptions.NONE);
  }

  /** The same, for a file that may have the columns that these options name. */
  public static boolean isTrace(Source source, TraceOptions options) {
    return new TraceFile(source, Listing.PODS, options).isTable();
  }

  public static Cluster cluster(Source source) {
    return cluster(source, Map.of());
  }

  /** Nodes, with our columns read from those that the mapping names. */
  public static Cluster cluster(Source source, Map<String, String> columns) {
    return cluster(source, columns, false);
  }

  /** The same for a cluster that may be scaled from zero, so that every count may be 0. */
  public static Cluster cluster(Source source, Map<String, String> columns, boolean mayBeEmpty) {
    try (Rows rows =
        new Rows(new TraceFile(source, Listing.NODES, TraceOptions.ofColumns(columns)))) {
      return NodeList.read(rows, false, mayBeEmpty);
    }
  }

  /** A node for each row, as a type that is on sale. */
  public static Cluster catalog(Source source) {
    try (Rows rows = new Rows(new TraceFile(source, Listing.NODES, TraceOptions.NONE))) {
      return NodeList.read(rows, true, true);
    }
  }

  /** A node of a trace. It has the labels of a real one, so that manifests can select it. */
  public static Node node(String name, NodeType type) {
    Map<String, String> labels = new LinkedHashMap<>(8);
    labels.put(NodeTraits.HOSTNAME, name);
    labels.put("kubernetes.io/os", "linux");
    if (!type.gpuModel().isEmpty()) {
      labels.put("nvidia.com/gpu.product", type.gpuModel());
      labels.put("alibabacloud.com/gpu-card-model", type.gpuModel());
    }
    return new Node(name, type, Collections.unmodifiableMap(labels), NodeTraits.NONE);
  }

  public static Workload workload(Source source) {
    return workload(source, TraceOptions.NONE);
  }

  public static Workload workload(Source source, TraceOptions options) {
    try (Rows rows = new Rows(new TraceFile(source, Listing.PODS, options))) {
      return PodList.read(rows);
    }
  }
}
