package org.gpusweep.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;

/** A test of one figure of a command's JSON, such as {@code unusable.memory > 8}. */
record FailCondition(String text, String path, String operator, BigDecimal bound) {
  private static final Pattern FORM =
      Pattern.compile(
          "\\s*([a-z][\\w.]*)\\s*(<=|>=|==|!=|<|>|=)\\s*(-?\\d*\\.?\\d+|true|false)\\s*");

  static FailCondition parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new InputException(
          "--fail-if: expected a figure, a comparison and a number, as in 'unusable_total > 40', not "
              + Text.quote(text));
    }
    String bound = parts.group(3).replace("true", "1").replace("false", "0");
    return new FailCondition(text.strip(), parts.group(1), parts.group(2), new BigDecimal(bound));
  }

  /**
   * Why it holds, or null. Through a list, it holds if it does for any entry. It also holds for a
   * figure that has no value, as a check must not pass for want of an answer.
   */
  @Nullable String holdsFor(JsonNode answer) {
    Map<String, List<JsonNode>> figures = new TreeMap<>();
    Set<String> emptyLists = new TreeSet<>();
    collect("", answer, figures, emptyLists);
    if (!figures.containsKey(path) && emptyLists.stream().noneMatch(path::startsWith)) {
      throw new InputException(
          "--fail-if: " + Suggestions.unknown("figure", path, figures.keySet()));
    }
    for (JsonNode figure : figures.getOrDefault(path, List.of())) {
      if (figure.isNull()) {
        return path + " has no value";
      }
      int order =
          (figure.isBoolean() ? BigDecimal.valueOf(figure.asInt()) : figure.decimalValue())
              .compareTo(bound);
      if (isMet(order)) {
        return path + " is " + figure.asText();
      }
    }
    return null;
  }

  private boolean isMet(int order) {
    return switch (operator) {
      case "<" -> order < 0;
      case "<=" -> order <= 0;
      case ">" -> order > 0;
      case ">=" -> order >= 0;
      case "!=" -> order != 0;
      default -> order == 0;
    };
  }

  private static void collect(
      String prefix, JsonNode node, Map<String, List<JsonNode>> figures, Set<String> emptyLists) {
    if (node.isObject()) {
      node.properties()
          .forEach(
              field ->
                  collect(prefix + field.getKey() + ".", field.getValue(), figures, emptyLists));
    } else if (node.isArray() && node.isEmpty()) {
      emptyLists.add(prefix);
    } else if (node.isArray()) {
      node.forEach(item -> collect(prefix, item, figures, emptyLists));
    } else if (!node.isTextual()) {
      figures
          .computeIfAbsent(prefix.substring(0, prefix.length() - 1), first -> new ArrayList<>())
          .add(node);
    }
  }
}
