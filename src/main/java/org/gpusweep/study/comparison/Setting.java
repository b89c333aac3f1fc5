package org.gpusweep.study.comparison;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/**
 * One value of each axis other than the compared one and the seed.
 *
 * @param values in the order of {@link Standings#columns}
 * @param queued whether its runs have a clock
 */
public record Setting(List<@Nullable Object> values, Objective metric, boolean queued) {
  private static final Pattern DIGITS_START_OR_END =
      Pattern.compile("(?<=\\d)(?=\\D)|(?<=\\D)(?=\\d)");
  private static final Pattern QUOTA = Pattern.compile("quota_([^_]+)_([^_]+)");
  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,12})?)([smhd]?)");
  private static final List<Map.Entry<String, Integer>> UNITS =
      List.of(Map.entry("d", 86_400), Map.entry("h", 3600), Map.entry("m", 60), Map.entry("s", 1));

  /** Orders one axis as people count: none first, and {@code share40} before {@code share100}. */
  public static final Comparator<@Nullable Object> VALUE_ORDER =
      Comparator.nullsFirst(Setting::compareValues);

  /** A value as the tables have it. */
  public static String text(@Nullable Object value) {
    if (value instanceof Double number) {
      return Numbers.exact(number);
    }
    return value == null ? "none" : value.toString();
  }

  /** A number without trailing zeros, and a time in the largest unit that keeps it whole. */
  static String plain(String value) {
    Matcher amount = AMOUNT.matcher(value);
    if (!amount.matches()) {
      return value;
    }
    double number = Double.parseDouble(amount.group(1));
    String given = amount.group(2);
    double seconds =
        UNITS.stream()
            .filter(unit -> unit.getKey().equals(given))
            .mapToDouble(unit -> number * unit.getValue())
            .sum();
    return UNITS.stream()
        .filter(unit -> seconds > 0 && (seconds % unit.getValue() == 0 || unit.getValue() == 1))
        .map(unit -> Numbers.exact(seconds / unit.getValue()) + unit.getKey())
        .findFirst()
        .orElse(Numbers.exact(number) + given);
  }

  /** An axis as a sentence has it. */
  public static String inWords(String column) {
    Matcher quota = QUOTA.matcher(column);
    if (quota.matches()) {
      return quota.group(2) + " quota for " + quota.group(1);
    }
    return column.equals("deschedule_policy") ? "descheduler" : column.replace('_', ' ');
  }

  /** The same with one of its values. Those that name files are left as they are. */
  public static String inWords(String column, String value) {
    Matcher quota = QUOTA.matcher(column);
    if (quota.matches()) {
      return (value.equals("none") ? "the unchanged quota of" : value)
          + " "
          + quota.group(2)
          + " for "
          + quota.group(1);
    }
    if (column.equals("add_nodes_count") && value.matches("\\d{1,9}")) {
      return value.equals("0")
          ? "no added node"
          : "the addition of " + Numbers.count(Long.parseLong(value), "node");
    }
    if (column.equals("mig_layout")) {
      return value.equals("none") ? "the present MIG layout" : "the MIG layout " + value;
    }
    if (column.equals("time_slices_count") && value.matches("none|\\d{1,9}")) {
      return value.equals("none") ? "the present time slicing" : "slicing each GPU in " + value;
    }
    if (column.equals("remove_nodes")) {
      return value.equals("none") ? "no removed node" : "the removal of " + value;
    }
    boolean named = List.of("cluster", "workload", "policy").contains(column);
    return value.equals("none") && !named
        ? "no " + inWords(column)
        : inWords(column) + " " + (named ? value : plain(value));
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
