package org.gpusweep.study.comparison;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/**
 * One value of each axis other than policy and seed.
 *
 * @param values in the order of {@link Standings#columns}
 */
public record Setting(List<@Nullable Object> values, Objective metric) {
  private static final Pattern DIGITS_START_OR_END =
      Pattern.compile("(?<=\\d)(?=\\D)|(?<=\\D)(?=\\d)");

  /** Orders one axis as people count: none first, and {@code share40} before {@code share100}. */
  public static final Comparator<@Nullable Object> VALUE_ORDER =
      Comparator.nullsFirst(Setting::compareValues);

  /** A value as a user would type it. */
  public static String text(@Nullable Object value) {
    if (value instanceof Double number) {
      return Numbers.exact(number);
    }
    return value == null ? "none" : value.toString();
  }

  static int compare(Setting a, Setting b) {
    int order = Objectives.ALL.indexOf(a.metric) - Objectives.ALL.indexOf(b.metric);
    for (int i = 0; order == 0 && i < a.values.size(); i++) {
      order = VALUE_ORDER.compare(a.values.get(i), b.values.get(i));
    }
    return order;
  }

  private static int compareValues(Object a, Object b) {
    if (a.equals(b)) {
      return 0;
    }
    if (a instanceof Number x && b instanceof Number y) {
      return Double.compare(x.doubleValue(), y.doubleValue());
    }
    String[] left = DIGITS_START_OR_END.split(a.toString(), -1);
    String[] right = DIGITS_START_OR_END.split(b.toString(), -1);
    for (int i = 0; i < Math.min(left.length, right.length); i++) {
      int order = padded(left[i]).compareTo(padded(right[i]));
      if (order != 0) {
        return order;
      }
    }
    int order = Integer.compare(left.length, right.length);
    return order != 0 ? order : a.toString().compareTo(b.toString());
  }

  private static String padded(String part) {
    boolean digits = !part.isEmpty() && Character.isDigit(part.charAt(0));
    return digits ? "0".repeat(Math.max(0, 20 - part.length())) + part : part;
  }
}
