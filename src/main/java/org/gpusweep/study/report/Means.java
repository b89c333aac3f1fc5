package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;

/** Named means over seeds. A seed that lacks a value does not count toward that one. */
final class Means {
  /** Each as its weighted sum, and the sum of the weights. */
  private final Map<String, double[]> values = new LinkedHashMap<>();

  void add(String name, double weight, double value) {
    if (!Double.isNaN(value)) {
      double[] sums = values.computeIfAbsent(name, first -> new double[2]);
      sums[0] += weight * value;
      sums[1] += weight;
    }
  }

  boolean isEmpty() {
    return values.isEmpty();
  }

  ObjectNode json() {
    ObjectNode json = PageJson.object();
    values.forEach((name, sums) -> json.set(name, PageJson.number(sums[0] / sums[1])));
    return json;
  }
}
