package org.gpusweep.study.comparison;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.Row;
import org.jspecify.annotations.Nullable;

/** Cost against waits, over every setting and policy of a folder whose queued runs have prices. */
public final class TradeOffs {
  /**
   * Axes that change what is asked for or what it costs. No one can choose a cheaper value of them.
   */
  private static final Pattern GIVEN =
      Pattern.compile(
          "workload|inflation|growth|arrival_rate|order|repack|residents|prices|power|columns|format|where|gpus_per_node"
              + "|(max|default)_duration|(window|stream|failures).*");

  private final Standings standings;
  private final @Nullable Goal goal;
  private final Objective measure;
  private final List<Frontier> frontiers;

  private TradeOffs(Standings standings) {
    this.standings = standings;
    goal = standings.goal();
    measure =
        goal == null || Frontier.isBudget(goal)
            ? Measures.of("wait_p95_s")
            : Measures.named(goal.column() + (goal.isCeiling() ? ":min" : ":max"));
    frontiers = standings.settings().stream().anyMatch(Setting::queued) ? read() : List.of();
  }

  public static TradeOffs of(Standings standings) {
    return new TradeOffs(standings);
  }

  /** Whether any run of the jobs has a clock. */
  public static boolean mayApply(List<Grid> grids) {
    return grids.stream()
        .anyMatch(
            grid -> grid.settingValues().getOrDefault("replay", List.of()).contains("queued"));
  }

  /** One for each demand; none if there is nothing to choose from. */
  public List<Frontier> frontiers() {
    return frontiers;
  }

  public @Nullable Goal goal() {
    return goal;
  }

  /** Why a goal has no answer; empty if it has one, or there is no goal. */
  public String lack() {
    return goal == null || !frontiers.isEmpty()
        ? ""
        : "No queued run has both a cost and %s, so the goal is left aside. A cost needs prices."
            .formatted(measure.column());
  }

  public TradeOffText text(Frontier frontier) {
    return new TradeOffText(standings, frontier, goal);
  }

  /** The goal's answer, or null without one. */
  public @Nullable Finding finding() {
    if (goal == null || frontiers.isEmpty()) {
      return null;
    }
    Finding first = text(frontiers.get(0)).finding();
    String others = frontiers.size() == 1 ? "" : "Each other demand has an answer of its own.";
    return new Finding(
        first.headline(), Wording.join(first.detail(), others), first.certainty(), "", null);
  }

  private List<Frontier> read() {
    List<String> figures = new ArrayList<>(Frontier.PARTS);
    figures.addAll(
        List.of(
            Frontier.COST.column(), measure.column(), Figure.UNPLACED.column(), Frontier.DRAINED));
    List<String> asked = new ArrayList<>(standings.settingColumns());
    asked.addAll(figures);
    asked.addAll(
        List.of(standings.compared().column(), Manifest.SEED, "status", SeedFigures.WINDOW));
    Map<String, Map<String, Frontier.Point>> byDemand = new TreeMap<>(Setting.VALUE_ORDER);
    standings.folder().scan(Table.RUNS, asked, row -> add(row, figures, byDemand));
    return byDemand.entrySet().stream()
        .map(each -> new Frontier(each.getKey(), each.getValue().values(), measure, goal))
        .filter(frontier -> frontier.points().size() > (goal == null ? 1 : 0))
        .toList();
  }

  private void add(
      Row row, List<String> figures, Map<String, Map<String, Frontier.Point>> byDemand) {
    boolean ok = row.text("status").equals("ok");
    if (ok && Double.isNaN(row.number(Frontier.COST.column()))) {
      return;
    }
    String policy = standings.compared().nameOf(row);
    Setting setting = standings.settingOf(row);
    Frontier.Point point =
        byDemand
            .computeIfAbsent(words(setting, policy, true), first -> new HashMap<>())
            .computeIfAbsent(
                words(setting, policy, false),
                name ->
                    new Frontier.Point(
                        name.isEmpty() ? "the only setting" : name,
                        policy,
                        new SeedFigures(figures)));
    if (ok) {
      point.runs.add(
          row.whole(Manifest.SEED),
          row.number(SeedFigures.WINDOW),
          column -> row.number(column) / (Measures.isGpuMilli(column) ? 1000 : 1));
      point.misses += goal == null || goal.isMetBy(row.number(goal.column())) ? 0 : 1;
    } else {
      point.runs.addFailure();
    }
  }

  /** The values of those axes that vary and are given, or of those that can be chosen. */
  private String words(Setting setting, String policy, boolean given) {
    Compared compared = standings.compared();
    List<Integer> axes =
        standings.axes().stream()
            .filter(axis -> GIVEN.matcher(standings.columns().get(axis)).matches() == given)
            .toList();
    boolean named =
        standings.policies().size() > 1 && GIVEN.matcher(compared.column()).matches() == given;
    return Stream.of(named ? compared.inWords(policy) : "", standings.label(setting, axes, ", "))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(", "));
  }
}
