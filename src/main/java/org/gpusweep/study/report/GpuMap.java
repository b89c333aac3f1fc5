package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.TreeMap;
import org.gpusweep.study.results.Row;

/** From {@code nodes}: what is free on each GPU at the end of one run. */
final class GpuMap extends OneRun {
  static final List<String> COLUMNS = List.of("node", "model", "cpu_free_milli", "gpu_free_milli");
  static final int MAX_NODES = 2400;

  /** Each as name, model, free millicores and then each device's free milli. */
  private final TreeMap<String, ArrayNode> nodes = new TreeMap<>();

  private int gpuNodes;

  /** Stands for a map that the page has no room for, so that it can say so. */
  static final class LeftOut extends OneRun {
    LeftOut() {
      super("mapLeftOut");
    }

    @Override
    void clear() {}

    @Override
    void take(Row row) {}

    @Override
    void writeRun(ObjectNode json) {}
  }

  GpuMap() {
    super("map");
  }

  @Override
  void clear() {
    nodes.clear();
    gpuNodes = 0;
  }

  @Override
  void take(Row row) {
    if (row.get("gpu_free_milli") instanceof List<?> devices && !devices.isEmpty()) {
      ArrayNode node = PageJson.array();
      node.add(row.text("node")).add(row.text("model")).add(row.whole("cpu_free_milli"));
      devices.forEach(free -> node.add((Long) free));
      nodes.put(row.text("node"), node);
      if (++gpuNodes > MAX_NODES) {
        nodes.pollLastEntry();
      }
    }
  }

  @Override
  void writeRun(ObjectNode json) {
    json.put("gpuNodes", gpuNodes).putArray("nodes").addAll(nodes.values());
  }
}
