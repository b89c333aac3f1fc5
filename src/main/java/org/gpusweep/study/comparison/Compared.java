package org.gpusweep.study.comparison;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.Row;
import org.jspecify.annotations.Nullable;

/**
 * The axis whose values are ranked and paired by seed. The rest of this package calls those values
 * policies, which as a rule they are.
 */
public record Compared(String column) {
  public static final Compared POLICY = new Compared("policy");

  static final String REPLAY = "replay";

  /** The axis that the user names, with dots or underscores, among a folder's or a job's. */
  public static Compared named(String name, List<String> axes) {
    String column = name.replace('.', '_');
    List<String> known = axes.stream().filter(axis -> !axis.equals(Manifest.SEED)).toList();
    if (!known.contains(column)) {
      throw new InputException("--compare: " + Suggestions.unknown("axis", column, known));
    }
    if (column.equals(REPLAY)) {
      throw new InputException(
          "--compare: runs of different replay modes measure different things");
    }
    return new Compared(column);
  }

  /**
   * The axis that a choice is about.
   *
   * @param values the distinct cells of each axis other than the seed
   */
  public static Compared of(Choice choice, Map<String, Set<Optional<Object>>> values) {
    if (choice.compare() != null) {
      return named(choice.compare(), List.copyOf(values.keySet()));
    }
    List<Compared> varying = varying(values).stream().map(Compared::new).toList();
    Compared usual = usual(varying);
    String baseline = choice.baseline();
    if (baseline == null) {
      return usual;
    }
    // A baseline tells which axis is meant, but only where its name leaves no doubt.
    Stream<Compared> spelled = varying.stream().filter(axis -> axis.isSpelledIn(baseline));
    return Stream.concat(Stream.of(usual, POLICY), spelled)
        .filter(axis -> axis.find(baseline, values.getOrDefault(axis.column, Set.of())) != null)
        .findFirst()
        .orElse(usual);
  }

  static List<String> varying(Map<String, Set<Optional<Object>>> values) {
    return values.entrySet().stream()
        .filter(axis -> axis.getValue().size() > 1)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A ranking of policies is by the first pass, so it would hide what deschedulers do. */
  private static Compared usual(List<Compared> varying) {
    return varying.stream()
        .filter(Compared::isDescheduling)
        .findFirst()
        .orElse(
            varying.size() == 1 && !varying.get(0).column.equals(REPLAY) ? varying.get(0) : POLICY);
  }

  public boolean isPolicy() {
    return equals(POLICY);
  }

  public boolean isDescheduling() {
    return column.startsWith("deschedule_");
  }

  /** A policy's name, or else as in {@code queue=fifo}. */
  public String nameOf(Row row) {
    return nameOfCell(row.get(column));
  }

  String nameOfCell(@Nullable Object cell) {
    return (isPolicy() ? "" : column + "=") + Setting.text(cell);
  }

  /** The name of the value that a user means, given with or without its axis. */
  public String resolve(String value, Set<Optional<Object>> cells) {
    String name = find(value, cells);
    if (name == null) {
      List<String> known = cells.stream().map(cell -> Setting.text(cell.orElse(null))).toList();
      throw new InputException(
          "--baseline must be one of the %s run: %s"
              .formatted(
                  isPolicy() ? "policies" : "values of " + column + " that were",
                  Suggestions.unknown(isPolicy() ? "policy" : "value", value, known)));
    }
    return name;
  }

  /** 2h finds 7200s, and 1.0 finds 1. */
  @Nullable String find(String given, Set<Optional<Object>> cells) {
    String value = isSpelledIn(given) ? given.substring(column.length() + 1) : given;
    for (Optional<Object> cell : cells) {
      String text = Setting.text(cell.orElse(null));
      if (Setting.plain(text).equals(Setting.plain(value))) {
        return nameOfCell(cell.orElse(null));
      }
    }
    return null;
  }

  private boolean isSpelledIn(String name) {
    return !isPolicy() && !column.equals(REPLAY) && name.replace('.', '_').startsWith(column + "=");
  }

  /** One of its names as a sentence has it, such as {@code checkpoint interval 2h}. */
  public String inWords(String name) {
    if (isPolicy()) {
      return name;
    }
    String value = name.substring(column.length() + 1);
    // A descheduler's name says what it is, as a policy's does.
    return isDescheduler() && !value.equals("none") ? value : Setting.inWords(column, value);
  }

  private boolean isDescheduler() {
    return column.equals("deschedule_policy");
  }

  /** What a sentence calls one value. */
  public String noun() {
    return isDescheduler()
        ? "descheduler"
        : isPolicy() || column.equals("queue") ? column : "choice";
  }
}
