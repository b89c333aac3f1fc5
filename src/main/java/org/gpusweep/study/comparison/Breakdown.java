package org.gpusweep.study.comparison;

import static org.gpusweep.study.comparison.Numbers.fixed;
import static org.gpusweep.study.comparison.Numbers.signed;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.study.results.Manifest;
import org.jspecify.annotations.Nullable;

/** A table that has a row for each run and group, such as a tenant, paired by seed as runs are. */
public final class Breakdown {
  private static final int MAX_SHIFTS = 4;
  private static final Map<String, String> HEADINGS =
      Map.of(
          "job_wait_p95_s",
          "p95 job wait s",
          "wait_p95_s",
          "p95 wait s",
          "jobs_unplaced",
          "unplaced jobs",
          "lost_gpu_hours",
          "lost GPU-hours",
          "borrowed_gpu_hours",
          "borrowed GPU-hours");

  private final Standings standings;
  private final String group;

  /** The first is the mean wait. */
  private final List<Objective> measures;

  private final Map<Map.Entry<Setting, String>, SortedMap<String, SeedFigures>> figures =
      new HashMap<>();

  /** A run whose rows are wanted. */
  record Member(Setting setting, String policy, long seed, double window) {}

  /** One of the things that a table or a chart sets side by side. */
  public record Side(String name, Setting setting, String policy) {}

  Breakdown(
      Standings standings,
      Map<String, Member> members,
      String table,
      String group,
      List<String> columns) {
    this.standings = standings;
    this.group = group;
    measures = columns.stream().map(Measures::of).toList();
    if (members.isEmpty()) {
      return;
    }
    // Two waits compare only if as many of the group have started.
    String unplaced = ofTenants() ? "jobs_unplaced" : Figure.UNPLACED.column();
    List<String> held =
        Stream.concat(columns.stream(), Stream.of(Figure.UNPLACED.column())).distinct().toList();
    standings
        .folder()
        .scan(
            table,
            Stream.concat(Stream.of(Manifest.RUN_ID, group), columns.stream()).toList(),
            row -> {
              Member run = members.get(row.text(Manifest.RUN_ID));
              if (run != null) {
                figures
                    .computeIfAbsent(
                        Map.entry(run.setting(), run.policy()), first -> new TreeMap<>())
                    .computeIfAbsent(row.text(group), first -> new SeedFigures(held))
                    .add(
                        run.seed(),
                        run.window(),
                        column ->
                            row.number(
                                column.equals(Figure.UNPLACED.column()) ? unplaced : column));
              }
            });
  }

  /** The policies of a setting, the baseline first. */
  public static List<Side> sides(Standings standings, Setting setting) {
    return standings.policies().stream()
        .sorted(Comparator.comparing(policy -> !policy.equals(standings.baseline())))
        .map(policy -> new Side(policy, setting, policy))
        .toList();
  }

  Map<String, SeedFigures> of(Setting setting, String policy) {
    return figures.getOrDefault(Map.entry(setting, policy), Collections.emptySortedMap());
  }

  Objective waitMeasure() {
    return measures.get(0);
  }

  private boolean ofTenants() {
    return group.equals("tenant");
  }

  /** The subject of "wait". */
  String inWords(String name) {
    return !ofTenants()
        ? label(name)
        : name.isEmpty() ? "jobs without a tenant" : "the jobs of tenant " + name;
  }

  /** What a table or a chart calls a group. */
  public String label(String name) {
    if (ofTenants()) {
      return name.isEmpty() ? "(none)" : name;
    }
    return switch (name) {
      case "cpu" -> "pods without GPUs";
      case "share" -> "pods that share a GPU";
      default -> name.replace("gpu", "GPU") + " pods";
    };
  }

  /** The groups that any of these has; sizes from the smallest. */
  public List<String> groups(List<Side> sides) {
    return sides.stream()
        .flatMap(side -> of(side.setting(), side.policy()).keySet().stream())
        .distinct()
        .sorted(
            Comparator.comparing((String name) -> !ofTenants() && name.endsWith("-gpu"))
                .thenComparing(Setting.VALUE_ORDER))
        .toList();
  }

  /** A sentence on the groups whose mean wait a policy changes most; empty if there is only one. */
  String shifts(Setting setting, String policy) {
    Objective wait = waitMeasure();
    Map<String, SeedFigures> base = of(setting, standings.baseline());
    Map<String, Difference> changes = new TreeMap<>();
    of(setting, policy)
        .forEach((name, own) -> changes.put(name, change(own, base.get(name), wait)));
    changes.values().removeIf(change -> change.amount() == null);
    if (changes.size() < 2) {
      return "";
    }
    List<Map.Entry<String, Difference>> order =
        changes.entrySet().stream()
            .sorted(Comparator.comparingDouble(one -> one.getValue().mean()))
            .toList();
    // Of many, those that gain and lose most.
    List<Map.Entry<String, Difference>> shown =
        order.size() <= MAX_SHIFTS ? order : List.of(order.get(0), order.get(order.size() - 1));
    List<String> parts = new ArrayList<>();
    boolean noneClear = shown.stream().allMatch(one -> one.getValue().verdict() == Verdict.UNCLEAR);
    for (Map.Entry<String, Difference> one : shown) {
      Difference change = one.getValue();
      boolean unclear = !noneClear && change.verdict() == Verdict.UNCLEAR;
      parts.add(
          label(one.getKey())
              + (parts.isEmpty() ? " waits " : " ")
              + (change.small()
                  ? "as long as before"
                  : Wording.gap(wait, change) + (unclear ? " (perhaps by chance)" : "")));
    }
    return "With %s, on average, %s%s%s."
        .formatted(
            standings.compared().inWords(policy),
            Wording.list(parts, "and"),
            noneClear ? ", each perhaps by chance" : "",
            shown.size() < order.size()
                ? "; the other " + (order.size() - shown.size()) + " lie between"
                : "");
  }

  /** In seconds; NaN if nothing of the group started. */
  public double meanWait(Side side, String name) {
    SeedFigures runs = of(side.setting(), side.policy()).get(name);
    return runs == null ? Double.NaN : runs.mean(waitMeasure().figure());
  }

  /**
   * A row for each of these groups and sides: its figures, each with its change from the baseline.
   */
  public TextRows table(
      List<String> names, List<Side> sides, String sideHeading, String plusMinus) {
    List<Objective> shown = measures.stream().filter(measure -> tells(measure, sides)).toList();
    boolean paired = standings.policies().size() > 1;
    List<String> header = new ArrayList<>(List.of(group, sideHeading));
    shown.forEach(
        measure -> header.add(HEADINGS.getOrDefault(measure.column(), measure.figure().heading())));
    if (paired) {
      header.add("mean wait is");
    }
    List<List<String>> rows = new ArrayList<>();
    for (String name : names) {
      for (Side side : sides) {
        SeedFigures own = of(side.setting(), side.policy()).get(name);
        if (own == null) {
          continue;
        }
        boolean isBaseline = side.policy().equals(standings.baseline());
        SeedFigures base = isBaseline ? null : of(side.setting(), standings.baseline()).get(name);
        List<String> row = new ArrayList<>(List.of(label(name), side.name()));
        shown.forEach(
            measure -> row.add(cell(own, measure, change(own, base, measure), plusMinus)));
        if (paired) {
          row.add(
              (isBaseline ? Verdict.BASELINE : change(own, base, waitMeasure()).verdict()).words());
        }
        rows.add(row);
      }
    }
    String note =
        "In brackets is the change from the baseline, %s, seed by seed, with any 95%% interval after %s."
            .formatted(standings.compared().inWords(standings.baseline()), plusMinus);
    return new TextRows(header, rows, paired ? List.of(note) : List.of());
  }

  private Difference change(SeedFigures own, @Nullable SeedFigures base, Objective measure) {
    return base == null
        ? Difference.NONE
        : Difference.between(own, base, measure, standings.intervals());
  }

  private static String cell(
      SeedFigures own, Objective measure, Difference change, String plusMinus) {
    String value = fixed(own.mean(measure.figure()), 1);
    Estimate amount = change.amount();
    if (amount == null || (amount.mean() == 0 && !(amount.margin() > 0))) {
      return value;
    }
    String margin = amount.margin() > 1e-9 ? " " + plusMinus + " " + fixed(amount.margin(), 1) : "";
    return value + " (" + signed(amount.mean(), 1) + margin + ")";
  }

  /** A count of unplaced pods or jobs that is 0 throughout tells nothing. */
  private boolean tells(Objective measure, List<Side> sides) {
    return sides.stream()
        .flatMap(side -> of(side.setting(), side.policy()).values().stream())
        .mapToDouble(runs -> runs.mean(measure.figure()))
        .anyMatch(mean -> measure.column().endsWith("_unplaced") ? mean > 0 : !Double.isNaN(mean));
  }
}
