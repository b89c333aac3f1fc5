package org.gpusweep.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.gpusweep.engine.core.GpuAccount;
import org.gpusweep.engine.core.IdleCause;
import org.gpusweep.engine.spec.Table;
import org.jspecify.annotations.Nullable;

/** The parts that the commands' JSON answers share. GPUs are physical ones, to a thousandth. */
final class Json {
  private Json() {}

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** Rounded to three decimals, and without any if it is whole; null for what is no number. */
  static JsonNode number(double value) {
    if (!Double.isFinite(value)) {
      return JsonNodeFactory.instance.nullNode();
    }
    BigDecimal rounded =
        BigDecimal.valueOf(value).setScale(3, RoundingMode.HALF_UP).stripTrailingZeros();
    return DecimalNode.valueOf(
        rounded.setScale(Math.max(0, rounded.scale()), RoundingMode.UNNECESSARY));
  }

  /** A cell of a result table. */
  static JsonNode cell(@Nullable Object cell) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (cell instanceof Collection<?> items) {
      return nodes.arrayNode().addAll(items.stream().map(Json::cell).toList());
    }
    if (cell instanceof Double number) {
      return Double.isFinite(number) ? nodes.numberNode(number) : nodes.nullNode();
    }
    if (cell instanceof Number number) {
      return nodes.numberNode(number.longValue());
    }
    if (cell instanceof Boolean flag) {
      return nodes.booleanNode(flag);
    }
    return cell == null ? nodes.nullNode() : nodes.textNode(cell.toString());
  }

  /** Adds a row's cells under the names of their columns. */
  static <R> ObjectNode putRow(ObjectNode json, Table<R> table, R row) {
    table.columns().forEach(column -> json.set(column.name(), cell(column.cell(row))));
    return json;
  }

  /** Adds where the GPUs go, each part measured by the function. */
  static ObjectNode putAccount(
      ObjectNode json, String all, ToDoubleFunction<ToLongFunction<GpuAccount>> measure) {
    json.set(all, number(measure.applyAsDouble(GpuAccount::capacityMilli)));
    json.set("allocated", number(measure.applyAsDouble(GpuAccount::allocatedMilli)));
    json.set("usable", number(measure.applyAsDouble(GpuAccount::usableMilli)));
    json.set("unusable_total", number(measure.applyAsDouble(GpuAccount::unusableMilli)));
    ObjectNode causes = json.putObject("unusable");
    for (IdleCause cause : IdleCause.values()) {
      causes.set(
          cause.key(), number(measure.applyAsDouble(account -> account.unusableMilli(cause))));
    }
    return json;
  }

  static ObjectNode putAccount(ObjectNode json, GpuAccount account) {
    return putAccount(json, "gpus", part -> part.applyAsLong(account) / 1000.0);
  }
}
