package org.gpusweep.study.comparison;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/** A {@link Frontier} as a table, and the answer to a goal in words. */
public final class TradeOffText {
  private static final Objective COST = Measures.of(Frontier.COST.column());

  private final Standings standings;
  private final Frontier frontier;
  private final Objective measure;
  private final @Nullable Goal goal;

  TradeOffText(Standings standings, Frontier frontier, @Nullable Goal goal) {
    this.standings = standings;
    this.frontier = frontier;
    this.goal = goal;
    measure = frontier.measure();
  }

  public String title() {
    return "Cost against "
        + measure.words()
        + (frontier.label().isEmpty() ? "" : ", with " + frontier.label());
  }

  /**
   * All settings if there are at most so many; else the goal's answer and those that are not
   * beaten.
   */
  public List<Frontier.Point> shown(int most) {
    List<Frontier.Point> unbeaten = frontier.unbeaten();
    Set<Frontier.Point> kept = new HashSet<>(frontier.withinGoal().stream().limit(1).toList());
    int room = Math.min(unbeaten.size(), most - kept.size());
    for (int i = 0; i < room; i++) {
      kept.add(unbeaten.get((int) ((long) i * (unbeaten.size() - 1) / Math.max(1, room - 1))));
    }
    return frontier.points().stream()
        .filter(point -> frontier.points().size() <= most || kept.contains(point))
        .toList();
  }

  public TextRows table(int most) {
    List<Frontier.Point> shown = shown(most);
    boolean drains = shown.stream().anyMatch(point -> point.runs.mean(Frontier.DRAINED) > 0);
    List<String> header =
        new ArrayList<>(List.of("setting", "cost", "idle %", measure.figure().heading()));
    header.addAll(drains ? List.of("pods drained") : List.of());
    header.addAll(goal == null ? List.of("verdict") : List.of("goal", "verdict"));
    List<List<String>> rows = new ArrayList<>();
    for (Frontier.Point point : shown) {
      List<String> row = new ArrayList<>(List.of(point.name, Numbers.fixed(point.cost, 2)));
      row.add(Numbers.fixed(100 * (1 - point.parts().get(0) / point.cost), 1));
      row.add(Numbers.fixed(point.value, measure.figure().decimals()));
      row.addAll(drains ? List.of(Numbers.fixed(point.runs.mean(Frontier.DRAINED), 1)) : List.of());
      if (goal != null) {
        int met = point.runs.count() - point.misses;
        row.add(met + " of " + (point.runs.count() + point.runs.failed()));
      }
      row.add(
          !frontier.servesAll(point)
              ? "starts fewer pods"
              : frontier.unbeaten().contains(point) ? "not beaten" : "beaten");
      rows.add(row);
    }
    String note =
        Wording.join(
            "A setting is beaten if another is better in cost or in %s, and no worse in the other. That goes by means over seeds, so close ones may swap by chance."
                .formatted(measure.words()),
            "Idle is the share of the cost that pays for no pod.",
            goal == null ? "" : "The goal's column counts the seeds that meet it.",
            shown.size() == frontier.points().size()
                ? ""
                : "These are %s of %s, of which %s not beaten."
                    .formatted(
                        shown.size(),
                        Numbers.count(frontier.points().size(), "setting"),
                        frontier.unbeaten().size() == 1
                            ? "1 is"
                            : frontier.unbeaten().size() + " are"));
    return new TextRows(header, rows, List.of(note));
  }

  /** Call it only if there is a goal. */
  public Finding finding() {
    String limit = Objects.requireNonNull(goal).text();
    String where = frontier.label().isEmpty() ? "" : Wording.capital(frontier.label()) + ": ";
    String unplaced =
        frontier.leastUnplaced() == 0
            ? ""
            : "In every setting some pods never start, and those are in no wait.";
    List<Frontier.Point> within = frontier.withinGoal();
    boolean budget = Frontier.isBudget(goal);
    if (within.isEmpty()) {
      Frontier.Point nearest = frontier.unbeaten().get(budget ? 0 : frontier.unbeaten().size() - 1);
      return new Finding(
          where + "No setting meets " + limit + " on every seed.",
          Wording.join("The nearest is " + describe(nearest), unplaced),
          standings.gaps(),
          "",
          null);
    }
    Frontier.Point best = within.get(0);
    Frontier.Point cheapest = frontier.unbeaten().get(0);
    return new Finding(
        "%sThe %s setting that meets %s on every seed is %s"
            .formatted(where, budget ? "quickest" : "cheapest", limit, describe(best)),
        Wording.join(
            budget || cheapest.cost == best.cost
                ? ""
                : "Without the goal, the cheapest is " + describe(cheapest),
            unplaced),
        Wording.join(
            within.size() == 1
                ? "No other setting meets the goal."
                : lead(within, budget ? measure : COST),
            standings.gaps()),
        "",
        null);
  }

  private String describe(Frontier.Point point) {
    return "%s: %s, and %s."
        .formatted(
            point.name, Wording.result(COST, point.cost), Wording.result(measure, point.value));
  }

  /** How far the runner-up is behind, seed by seed. */
  private String lead(List<Frontier.Point> within, Objective by) {
    SeedFigures best = within.get(0).runs;
    SeedFigures next = within.get(1).runs;
    String rival = "the next that meets it, " + within.get(1).name;
    double[] gaps = next.minus(best, by.figure());
    if (gaps.length == 0) {
      return "It shares no seed with " + rival + ".";
    }
    Estimate gap = standings.intervals().of(gaps);
    if (Arrays.stream(gaps).allMatch(each -> each == 0)) {
      return "It ties with " + rival + ".";
    }
    String start = "With %s, the %s is ".formatted(rival, by.words());
    if (!gap.hasInterval() || (best.isConstant(by.figure()) && next.isConstant(by.figure()))) {
      return start
          + Wording.span(by, gap.mean(), gap.mean(), false)
          + ". There is no interval, as "
          + (gap.hasInterval() ? "seeds change nothing." : "there is one seed.");
    }
    return Wording.join(
        start + Wording.span(by, gap.low(), gap.high(), false) + " (95% interval).",
        gap.low() <= 0 ? "So either may be the better." : "",
        standings.replaysOneTrace(standings.settings().get(0))
            ? "Every seed has the same arrivals."
            : "");
  }
}
