package org.gpusweep.study.comparison;

import static org.gpusweep.study.comparison.Numbers.count;
import static org.gpusweep.study.comparison.Numbers.fixed;
import static org.gpusweep.study.comparison.Numbers.signed;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/** Words rankings as tables. Each takes a limit on its rows, and says what it leaves out. */
public final class RankedTables {
  private static final String MORE = " The comparisons table has them all.";

  private static final Set<Figure> DULL_AT_ZERO =
      Set.of(Figure.UNPLACED, Figure.ALLOCATED_MEAN, Figure.PREEMPTIONS, Figure.LOST);

  private final Standings standings;
  private final String plusMinus;
  private final UnaryOperator<String> name;
  private final List<Scale> longTimes;

  /** A unit for a column. Any but the figure's own has two decimals. */
  private record Scale(int size, String unit) {
    int decimals(Figure figure) {
      return size == 1 ? figure.decimals() : 2;
    }
  }

  private record Row(Setting setting, Standing standing) {}

  private record Column<T>(String heading, Function<T, String> cell) {}

  private RankedTables(
      Standings standings, String plusMinus, UnaryOperator<String> name, List<Scale> longTimes) {
    this.longTimes = longTimes;
    this.standings = standings;
    this.plusMinus = plusMinus;
    this.name = name;
  }

  /** In ASCII, and with names as {@code --baseline} takes them. */
  public static RankedTables forTerminal(Standings standings) {
    return new RankedTables(standings, "+/-", name -> name, List.of());
  }

  /** With names in words, and long times in hours or days. */
  public static RankedTables forPage(Standings standings) {
    return new RankedTables(
        standings,
        "±",
        standings.compared()::inWords,
        List.of(new Scale(86_400, "days"), new Scale(3600, "hours")));
  }

  /** A row for each policy in each of these settings, which share a metric. */
  public TextRows of(List<Setting> settings, int maxRows) {
    Objective metric = settings.get(0).metric();
    List<Row> rows = new ArrayList<>();
    boolean seedsDiffer = false;
    int left = 0;
    for (Setting setting : settings) {
      Ranking ranking = standings.ranking(setting);
      seedsDiffer |= ranking.seedsDiffer();
      for (Standing standing : ranking.standings()) {
        if (rows.size() < maxRows) {
          rows.add(new Row(setting, standing));
        } else {
          left++;
        }
      }
    }
    List<Column<Row>> columns = new ArrayList<>();
    if (settings.size() > 1 || standings.policies().size() == 1) {
      addAxes(columns, Row::setting);
    }
    if (standings.policies().size() > 1) {
      columns.add(new Column<>("rank", row -> rank(row.standing())));
    }
    if (standings.policies().size() > 1 || standings.axes().isEmpty()) {
      columns.add(
          new Column<>(standings.compared().noun(), row -> name.apply(row.standing().policy())));
    }
    addFigures(columns, rows, metric);
    List<String> notes = new ArrayList<>();
    if (standings.policies().size() > 1) {
      addDifferences(columns, rows, metric);
      notes.add(differenceNote(rows));
    }
    notes.addAll(ceilingNote(metric, rows.stream().map(Row::standing)));
    if (seedsDiffer) {
      notes.add(
          "Not every policy has every seed. Means are over a policy's own seeds; ranks and"
              + " differences use shared seeds.");
    }
    if (left > 0) {
      notes.add("Left out: " + count(left, "more row") + "." + MORE);
    }
    return table(columns, rows, notes);
  }

  /** A row for each of these settings, which share a metric, with its first policy and its lead. */
  public TextRows leaders(List<Setting> settings, int maxRows) {
    Objective metric = settings.get(0).metric();
    List<Ranking> rows = settings.stream().limit(maxRows).map(standings::ranking).toList();
    List<Column<Ranking>> columns = new ArrayList<>();
    addAxes(columns, Ranking::setting);
    int decimals = metric.figure().decimals();
    columns.add(
        new Column<>(
            "first", row -> row.first().rank() == 0 ? "" : name.apply(row.first().policy())));
    columns.add(
        new Column<>(metric.figure().heading(), row -> fixed(row.first().mean(), decimals)));
    columns.add(new Column<>("closest rival", ofLead(lead -> name.apply(lead.rival().policy()))));
    columns.add(
        new Column<>(
            "lead, " + metric.unit().ofDifference,
            ofLead(lead -> estimate(lead.difference().amount(), 1, decimals))));
    columns.add(new Column<>("verdict", ofLead(lead -> lead.difference().verdict().words())));
    int left = settings.size() - rows.size();
    List<String> notes = new ArrayList<>(ceilingNote(metric, rows.stream().map(Ranking::first)));
    if (left > 0) {
      notes.add("Left out: " + count(left, "more setting") + "." + MORE);
    }
    return table(columns, rows, notes);
  }

  /** It tells nothing where every pod is placed, or where the requests can fill every GPU. */
  private static List<String> ceilingNote(Objective metric, Stream<Standing> shown) {
    DoubleSummaryStatistics ceilings =
        shown
            .filter(standing -> standing.runs().mean(Figure.UNPLACED) > 0)
            .mapToDouble(standing -> standing.runs().mean(Figure.CEILING))
            .summaryStatistics();
    if (!metric.figure().equals(Figure.ALLOCATED) || !(ceilings.getMin() < 100)) {
      return List.of();
    }
    String least = fixed(ceilings.getMin(), Figure.CEILING.decimals());
    String most = fixed(ceilings.getMax(), Figure.CEILING.decimals());
    return List.of(
        "The GPU requests have a ceiling of %s%%. A run can pass it by turning awkward pods away."
            .formatted(least.equals(most) ? least : least + " to " + most));
  }

  private static Function<Ranking, String> ofLead(Function<Ranking.Lead, String> cell) {
    return row -> row.lead() == null ? "" : cell.apply(row.lead());
  }

  /** A row for each policy, with its record over the settings that this metric judges. */
  public TextRows overview(Objective metric, int maxRows) {
    Tally tally = standings.tally(metric);
    List<Column<Tally.Entry>> columns = new ArrayList<>();
    columns.add(
        new Column<>(
            standings.compared().noun(),
            entry ->
                name.apply(entry.policy)
                    + (entry.policy.equals(standings.baseline()) ? " (baseline)" : "")));
    columns.add(new Column<>("first in", entry -> Integer.toString(entry.first)));
    columns.add(against("better in", entry -> Integer.toString(entry.count(Verdict.BETTER))));
    columns.add(against("worse in", entry -> Integer.toString(entry.count(Verdict.WORSE))));
    columns.add(
        against(
            "difference, " + metric.unit().ofDifference,
            entry -> Numbers.range(entry.differences, metric.figure().decimals())));
    if (metric.unit() == Objective.Unit.PERCENT) {
      columns.add(against("in GPUs", entry -> Numbers.range(entry.gpus, 1)));
    }
    List<Tally.Entry> best = tally.best();
    List<String> notes = new ArrayList<>();
    notes.add(
        "Over %s, judged by %s. Better and worse count the clear differences from %s."
            .formatted(
                count(tally.settings(), "setting"),
                metric.words(),
                standings.compared().inWords(standings.baseline())));
    if (best.size() > maxRows) {
      notes.add("Left out: " + count(best.size() - maxRows, "more policy") + "." + MORE);
    }
    return table(columns, best.stream().limit(maxRows).toList(), notes);
  }

  private Column<Tally.Entry> against(String heading, Function<Tally.Entry, String> cell) {
    return new Column<>(
        heading, entry -> entry.policy.equals(standings.baseline()) ? "" : cell.apply(entry));
  }

  private <T> void addAxes(List<Column<T>> columns, Function<T, Setting> setting) {
    for (int axis : standings.axes()) {
      columns.add(
          new Column<>(
              Setting.inWords(standings.columns().get(axis)),
              row -> Setting.text(setting.apply(row).values().get(axis))));
    }
  }

  /** The metric's figures, but for those that would tell nothing. */
  private void addFigures(List<Column<Row>> columns, List<Row> rows, Objective metric) {
    columns.add(new Column<>("seeds", row -> Integer.toString(row.standing().runs().count())));
    if (rows.stream().anyMatch(row -> row.standing().runs().failed() > 0)) {
      columns.add(new Column<>("failed", row -> Integer.toString(row.standing().runs().failed())));
    }
    for (Figure figure : Objectives.shown(metric)) {
      boolean telling =
          rows.stream()
              .mapToDouble(row -> row.standing().runs().mean(figure))
              .anyMatch(mean -> DULL_AT_ZERO.contains(figure) ? mean > 0 : !Double.isNaN(mean));
      if (telling) {
        Scale scale = scale(figure, "", rows, standing -> standing.runs().mean(figure));
        columns.add(
            new Column<>(
                scale.size() == 1
                    ? figure.heading()
                    : figure.heading().replaceFirst("( s)?$", ", " + scale.unit()),
                row ->
                    fixed(
                        row.standing().runs().mean(figure) / scale.size(),
                        scale.decimals(figure))));
      }
    }
  }

  /** The longest unit of time of which some row has five, as on the page's charts. */
  private Scale scale(Figure figure, String own, List<Row> rows, ToDoubleFunction<Standing> value) {
    return longTimes.stream()
        .filter(scale -> figure.column().endsWith("_s"))
        .filter(
            scale ->
                rows.stream()
                    .anyMatch(
                        row -> Math.abs(value.applyAsDouble(row.standing())) >= 5 * scale.size()))
        .findFirst()
        .orElse(new Scale(1, own));
  }

  private void addDifferences(List<Column<Row>> columns, List<Row> rows, Objective metric) {
    Scale scale =
        scale(
            metric.figure(),
            metric.unit().ofDifference,
            rows,
            standing -> standing.fromBaseline().mean());
    columns.add(
        difference(
            scale.unit(),
            found -> estimate(found.amount(), scale.size(), scale.decimals(metric.figure()))));
    if (metric.unit() == Objective.Unit.PERCENT) {
      columns.add(difference("GPUs", found -> estimate(found.gpus(), 1, 1)));
    }
    columns.add(new Column<>("verdict", row -> row.standing().fromBaseline().verdict().words()));
  }

  private static Column<Row> difference(String unit, Function<Difference, String> cell) {
    return new Column<>(
        "diff. " + unit,
        row -> {
          Difference found = row.standing().fromBaseline();
          return found.verdict() == Verdict.BASELINE ? "" : cell.apply(found);
        });
  }

  private String differenceNote(List<Row> rows) {
    boolean intervals =
        rows.stream()
            .anyMatch(
                row ->
                    row.standing().fromBaseline().verdict() != Verdict.SEEDS_AGREE
                        && row.standing().fromBaseline().verdict() != Verdict.BASELINE
                        && row.standing().fromBaseline().pairs() > 1);
    return "Differences are from "
        + standings.compared().inWords(standings.baseline())
        + (intervals
            ? ", seed by seed, " + plusMinus + " their 95% interval."
            : ". An interval needs two seeds or more that give different results.");
  }

  private String estimate(@Nullable Estimate estimate, int unit, int decimals) {
    if (estimate == null) {
      return "";
    }
    String margin = " " + plusMinus + " " + fixed(estimate.margin() / unit, decimals);
    return signed(estimate.mean() / unit, decimals) + (estimate.margin() > 1e-9 ? margin : "");
  }

  private static String rank(Standing standing) {
    return standing.rank() == 0 ? "" : Integer.toString(standing.rank());
  }

  private static <T> TextRows table(List<Column<T>> columns, List<T> rows, List<String> notes) {
    return new TextRows(
        columns.stream().map(Column::heading).toList(),
        rows.stream().map(row -> columns.stream().map(c -> c.cell().apply(row)).toList()).toList(),
        notes);
  }
}
