package org.gpusweep.study.comparison;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Row;

/**
 * The axis whose values are ranked and paired by seed. The rest of this package calls those values
 * policies, which as a rule they are.
 */
public record Compared(String column) {
  public static final Compared POLICY = new Compared("policy");
  public static final Compared QUEUE = new Compared("queue");

  /** The axis that the user names, with dots or underscores, among a folder's or a job's. */
  public static Compared named(String name, List<String> axes) {
    String column = name.replace('.', '_');
    List<String> known = axes.stream().filter(axis -> !axis.equals(Manifest.SEED)).toList();
    if (!known.contains(column)) {
      throw new InputException("--compare: " + Suggestions.unknown("axis", column, known));
    }
    return new Compared(column);
  }

  /** The policy, unless it has one value and the queue alone has several. */
  static Compared usual(ResultFolder folder) {
    List<String> axes = ComparisonsTable.axesOf(folder);
    Map<String, Optional<Object>> first = new HashMap<>();
    Set<String> varying = new HashSet<>();
    folder.scan(
        Table.RUNS,
        axes,
        row -> {
          for (String axis : axes) {
            Optional<Object> value = Optional.ofNullable(row.get(axis));
            if (!first.computeIfAbsent(axis, unseen -> value).equals(value)) {
              varying.add(axis);
            }
          }
        });
    return varying.equals(Set.of(QUEUE.column)) ? QUEUE : POLICY;
  }

  public boolean isPolicy() {
    return equals(POLICY);
  }

  /** A policy's name, or else as in {@code queue=fifo}. */
  public String nameOf(Row row) {
    return isPolicy() ? row.text(column) : column + "=" + Setting.text(row.get(column));
  }

  /** The name of a value that the user gives with or without its axis. */
  String nameOf(String value) {
    return isPolicy() || value.startsWith(column + "=") ? value : column + "=" + value;
  }

  /** What a sentence calls one value. */
  public String noun() {
    return isPolicy() ? "policy" : "choice";
  }
}
