package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.study.comparison.LaterPhases;
import org.gpusweep.study.comparison.TextRows;

/** Pieces of the page's data. */
final class PageJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private PageJson() {}

  static ObjectNode object() {
    return NODES.objectNode();
  }

  static ArrayNode array() {
    return NODES.arrayNode();
  }

  /** To four decimals, which is more than the page shows; null for NaN. */
  static JsonNode number(double value) {
    if (!Double.isFinite(value)) {
      return NODES.nullNode();
    }
    double rounded = Math.rint(value * 1e4) / 1e4;
    long whole = (long) rounded;
    return whole == rounded ? NODES.numberNode(whole) : NODES.numberNode(rounded);
  }

  static <T> ArrayNode numbers(Iterable<T> items, ToDoubleFunction<T> value) {
    ArrayNode array = array();
    items.forEach(item -> array.add(number(value.applyAsDouble(item))));
    return array;
  }

  static ArrayNode texts(List<String> texts) {
    ArrayNode array = array();
    texts.forEach(array::add);
    return array;
  }

  static ObjectNode table(TextRows table) {
    ObjectNode json = object();
    json.set("header", texts(table.header()));
    ArrayNode rows = json.putArray("rows");
    table.rows().forEach(row -> rows.add(texts(row)));
    return json.set("notes", texts(table.notes()));
  }

  static ObjectNode metric(Objective metric) {
    return object()
        .put("column", metric.column())
        .put("label", metric.label())
        .put(
            "title",
            metric.label()
                + (metric.unit().symbol.isEmpty() ? "" : " (" + metric.unit().symbol + ")"))
        .put("afterFirstPass", LaterPhases.COLUMNS.contains(metric.column()))
        .put("differenceUnit", metric.unit().ofDifference)
        .put("better", metric.direction() > 0 ? "more" : "less");
  }
}
