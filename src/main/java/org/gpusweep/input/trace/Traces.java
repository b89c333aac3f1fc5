package org.gpusweep.input.trace;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.input.text.CsvHeader;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Gang;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/** Reads lists of nodes and of pods in the CSV form of Alibaba's openb trace. */
public final class Traces {
  private static final Pattern KUBERNETES_KEY =
      Pattern.compile("^[-\\s{\\[]{0,40}\"?(?:apiVersion|kind)\"?:", Pattern.MULTILINE);
  private static final Pattern YAML_START =
      Pattern.compile("[{\\[%]|//|---|-(?: |$)|[^,;\\t:]*+:(?:\\s|$)");

  private Traces() {}

  /**
   * Whether a file is CSV, by its content, and not YAML or JSON. What is neither counts as CSV, so
   * that the error names the columns.
   */
  public static boolean isTrace(Source source) {
    if (source.isFolder()) {
      return false;
    }
    String head = Text.head(source, CsvHeader.SEARCHED_CHARS);
    int headerAt = TraceLayout.findHeader(head).map(CsvHeader::offset).orElse(-1);
    if (headerAt >= 0) {
      // A manifest may hold or mention such columns, and a title may look like a key.
      Matcher key = KUBERNETES_KEY.matcher(head);
      char first = head.charAt(headerAt);
      boolean inManifest = key.find() && (key.start() <= headerAt || first == ' ' || first == '#');
      return !inManifest && first != '{' && first != '[';
    }
    return head.lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .findFirst()
        .map(line -> !YAML_START.matcher(line).lookingAt() && !KUBERNETES_KEY.matcher(head).find())
        .orElse(head.isBlank());
  }

  public static Cluster cluster(Source source) {
    List<Node> nodes = new ArrayList<>();
    Map<NodeType, NodeType> types = new HashMap<>();
    try (Rows rows = new Rows(source, TraceColumn.OF_NODES, List.of(), Limits.MAX_NODES, "nodes")) {
      while (rows.next()) {
        String name = rows.name();
        long cpuMilli = rows.cpuMilli();
        long memoryBytes = rows.memoryBytes();
        int gpus = (int) rows.whole(TraceColumn.GPU, 0, NodeType.MAX_GPUS);
        String model = gpus == 0 ? "" : rows.text(TraceColumn.MODEL);
        NodeType type = NodeType.of(cpuMilli, memoryBytes, gpus, model);
        nodes.add(node(name, types.computeIfAbsent(type, same -> same)));
      }
      if (nodes.isEmpty()) {
        throw new InputException(
            source.label() + ": the cluster is empty: no node follows the header");
      }
      return new Cluster(nodes, List.of(), ClusterObjects.NONE, rows.warnings());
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
    List<Pod> pods = new ArrayList<>();
    Map<ShapeKey, PodShape> shapes = new HashMap<>();
    Map<PodSpec, PodSpec> specs = new HashMap<>();
    try (Rows rows =
        new Rows(
            source, TraceColumn.OF_PODS, TraceColumn.OPTIONAL_OF_PODS, Limits.MAX_PODS, "pods")) {
      TimeColumns times = new TimeColumns(rows);
      while (rows.next()) {
        String name = rows.name();
        PodShape shape = shapes.computeIfAbsent(shapeKey(rows), ShapeKey::shape);
        pods.add(new Pod(name, shape, spec(rows, specs), times.read(), Pin.NONE));
      }
      if (pods.isEmpty()) {
        throw new InputException(
            source.label() + ": the workload is empty: no pod follows the header");
      }
      return new Workload(pods, ClusterObjects.NONE, rows.warnings());
    }
  }

  private static ShapeKey shapeKey(Rows rows) {
    long cpuMilli = rows.cpuMilli();
    long memoryBytes = rows.memoryBytes();
    int gpus = (int) rows.whole(TraceColumn.NUM_GPU, 0, NodeType.MAX_GPUS);
    int milli =
        gpus == 0 && rows.isEmpty(TraceColumn.GPU_MILLI)
            ? 0
            : (int) rows.whole(TraceColumn.GPU_MILLI, 0, Integer.MAX_VALUE);
    if (gpus == 0) {
      return new ShapeKey(cpuMilli, memoryBytes, 0, 0, "");
    }
    if (milli < 1 || milli > WHOLE_GPU) {
      throw rows.error(
          TraceColumn.GPU_MILLI,
          "is " + milli + ", but a GPU pod takes 1 to 1000 milli of each GPU");
    }
    if (gpus > 1 && milli != WHOLE_GPU) {
      throw rows.error(
          TraceColumn.GPU_MILLI,
          "is " + milli + ", but a pod with several GPUs takes each whole: 1000");
    }
    return new ShapeKey(cpuMilli, memoryBytes, gpus, milli, rows.text(TraceColumn.GPU_SPEC));
  }

  private static PodSpec spec(Rows rows, Map<PodSpec, PodSpec> specs) {
    String group = rows.text(TraceColumn.GROUP);
    int priority =
        rows.isEmpty(TraceColumn.PRIORITY)
            ? 0
            : (int) rows.whole(TraceColumn.PRIORITY, Integer.MIN_VALUE, Integer.MAX_VALUE);
    if (group.isEmpty() && priority == 0) {
      return PodSpec.PLAIN;
    }
    Gang gang = group.isEmpty() ? Gang.NONE : new Gang(group, 0);
    return specs.computeIfAbsent(PodSpec.PLAIN.withPriority(priority).withGang(gang), same -> same);
  }

  /** Finds a row's shape without building it again. */
  private record ShapeKey(long cpuMilli, long memoryBytes, int gpus, int milli, String spec) {
    PodShape shape() {
      return PodShape.builder(cpuMilli, memoryBytes).gpus(gpus, milli).gpuSpec(spec).build();
    }

    // Written out, since a record's own methods take tens of milliseconds to link on first use.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ShapeKey that
          && cpuMilli == that.cpuMilli
          && memoryBytes == that.memoryBytes
          && gpus == that.gpus
          && milli == that.milli
          && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
      long mixed = ((cpuMilli * 1_000_003 + memoryBytes) * 1_000_003 + gpus) * 1_000_003 + milli;
      return Long.hashCode(mixed) * 31 + spec.hashCode();
    }
  }
}
