package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.Map;

/** Named means over seeds. A seed that lacks a value does not count toward that one. */
final class Means {
  private final Map<String, DoubleSummaryStatistics> values = new LinkedHashMap<>();

  void add(String name, double value) {
    if (!Double.isNaN(value)) {
      values.computeIfAbsent(name, first -> new DoubleSummaryStatistics()).accept(value);
    }
  }

  boolean isEmpty() {
    return values.isEmpty();
  }

  ObjectNode json() {
    ObjectNode json = PageJson.object();
    values.forEach((name, value) -> json.set(name, PageJson.number(value.getAverage())));
    return json;
  }
}
