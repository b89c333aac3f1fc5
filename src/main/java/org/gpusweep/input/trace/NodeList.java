package org.gpusweep.input.trace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Offer;

/** Turns rows into nodes. */
final class NodeList {
  private record NodeRow(String name, NodeType type, NodeTraits traits, int count) {}

  private NodeList() {}

  /** In a catalog, a row is one node, and its {@code max} is how many more there may be. */
  static Cluster read(Rows rows, boolean catalog, boolean mayBeEmpty) {
    List<NodeRow> listed = new ArrayList<>();
    Map<NodeType, NodeType> types = new HashMap<>();
    while (rows.next()) {
      String name = rows.name();
      NodeType type = types.computeIfAbsent(type(rows), same -> same);
      int count = (int) rows.numbers.whole(TraceColumn.COUNT, 0, Limits.MAX_NODES, 1);
      rows.countMade(count, type.memoryBytes());
      listed.add(new NodeRow(name, type, traits(rows, count, catalog), catalog ? 1 : count));
    }
    // Rows refuses a file that makes nothing.
    rows.countMade(mayBeEmpty && !listed.isEmpty() ? 1 : 0, 0);
    List<String> warnings = rows.finish();
    List<Node> nodes = new ArrayList<>();
    for (NodeRow row : listed) {
      for (int i = 0; i < row.count; i++) {
        String name = row.count == 1 ? row.name : rows.memberName(row.name, i, row.count);
        nodes.add(new Node(name, row.type, Traces.node(name, row.type).labels(), row.traits));
      }
    }
    return new Cluster(nodes, List.of(), ClusterObjects.NONE, warnings);
  }

  private static NodeType type(Rows rows) {
    long cpuMilli = amount(rows, TraceColumn.CPU_MILLI, Limits.MAX_CPU_MILLI);
    long memoryBytes = amount(rows, TraceColumn.MEMORY_MIB, Limits.MAX_MEMORY_BYTES);
    if (rows.isEmpty(TraceColumn.GPU) && !rows.isEmpty(TraceColumn.MODEL)) {
      throw rows.error(
          TraceColumn.GPU, "is empty, but the node has a GPU model; give the number, or 0");
    }
    int gpus = (int) rows.numbers.whole(TraceColumn.GPU, 0, NodeType.MAX_GPUS, 0);
    return NodeType.of(cpuMilli, memoryBytes, gpus, gpus == 0 ? "" : rows.text(TraceColumn.MODEL));
  }

  /** The whole column may be absent, but a gap in it would make a node that takes no pod. */
  private static long amount(Rows rows, TraceColumn column, long max) {
    return rows.layout.has(column) ? rows.numbers.amount(column, 0, max) : 0;
  }

  private static NodeTraits traits(Rows rows, int count, boolean catalog) {
    double price = rows.numbers.price(TraceColumn.PRICE_PER_HOUR);
    long least = rows.isEmpty(TraceColumn.COUNT) ? 0 : count;
    int max = (int) rows.numbers.whole(TraceColumn.MAX, least, Integer.MAX_VALUE, Offer.NONE.max());
    max -= catalog && max < Offer.NONE.max() ? (int) least : 0;
    return Double.isNaN(price) && max == Offer.NONE.max()
        ? NodeTraits.NONE
        : new NodeTraits(List.of(), false, Map.of(), Map.of(), new Offer(price, max));
  }
}
