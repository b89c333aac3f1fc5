package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** One condition on a label. */
@Internal
public record Requirement(String key, Operator operator, List<String> values)
    implements Serializable {

  /** {@code GT} and {@code LT} compare whole numbers, and serve node selectors only. */
  public enum Operator {
    IN,
    NOT_IN,
    EXISTS,
    DOES_NOT_EXIST,
    GT,
    LT
  }

  public Requirement {
    values = List.copyOf(values);
  }

  public static Requirement in(String key, String... values) {
    return new Requirement(key, Operator.IN, List.of(values));
  }

  public boolean matches(Map<String, String> labels) {
    String value = labels.get(key);
    return switch (operator) {
      case IN -> value != null && values.contains(value);
      case NOT_IN -> value == null || !values.contains(value);
      case EXISTS -> value != null;
      case DOES_NOT_EXIST -> value == null;
      case GT -> value != null && comparedToBound(value) > 0;
      case LT -> value != null && comparedToBound(value) < 0;
    };
  }

  /** 0, which satisfies neither operator, unless there are two whole numbers to compare. */
  private int comparedToBound(String value) {
    try {
      return values.size() == 1
          ? Long.compare(Long.parseLong(value), Long.parseLong(values.get(0)))
          : 0;
    } catch (NumberFormatException e) {
      return 0;
    }
  }
}
