package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.TreeMap;
import org.gpusweep.study.results.Row;
import org.jspecify.annotations.Nullable;

/**
 * From {@code nodes}: what is free on each GPU in one run, at its end or, with a clock, at its
 * peak.
 */
final class GpuMap extends OneRun {
  static final List<String> COLUMNS =
      List.of(
          "node",
          "model",
          "idle_milli",
          "gpu_free_milli",
          "unusable_milli",
          "unusable_cause",
          "peak_s",
          "peak_gpu_free_milli");
  static final int MAX_NODES = 2400;

  /**
   * Each as name, model, the milli that is down and that is unusable, its cause, and each device's
   * free milli.
   */
  private final TreeMap<String, ArrayNode> nodes = new TreeMap<>();

  private int gpuNodes;
  private double peakS = Double.NaN;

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
    if (row.get("gpu_free_milli") instanceof List<?> atEnd) {
      // A device that is down has nothing free, but counts as idle.
      long downMilli =
          row.whole("idle_milli") - atEnd.stream().mapToLong(free -> (Long) free).sum();
      peakS = row.number("peak_s");
      add(
          row.text("node"),
          row.text("model"),
          row.get("peak_gpu_free_milli") instanceof List<?> atPeak ? atPeak : atEnd,
          Math.max(0, downMilli),
          (Long) row.get("unusable_milli"),
          row.text("unusable_cause"));
    }
  }

  /** What is unusable is null for the folder of a release that did not tell. */
  void add(
      String name,
      String model,
      List<?> devices,
      long downMilli,
      @Nullable Long unusableMilli,
      String cause) {
    if (!devices.isEmpty()) {
      ArrayNode node =
          PageJson.array().add(name).add(model).add(downMilli).add(unusableMilli).add(cause);
      devices.forEach(free -> node.add((Long) free));
      nodes.put(name, node);
      if (++gpuNodes > MAX_NODES) {
        nodes.pollLastEntry();
      }
    }
  }

  @Override
  void writeRun(ObjectNode json) {
    json.set("peak_s", PageJson.number(peakS));
    json.put("gpuNodes", gpuNodes).putArray("nodes").addAll(nodes.values());
  }
}
