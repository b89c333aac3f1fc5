package org.gpusweep.study.comparison;

import static org.gpusweep.study.comparison.Numbers.count;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Row;
import org.jspecify.annotations.Nullable;

/**
 * The policies of a result folder, ranked in each setting. It holds a few numbers for each run, and
 * works a ranking out when it is asked for.
 */
public final class Standings {
  /** What users are most likely to run today, the likeliest first. */
  static final List<String> USUAL_BASELINES =
      List.of("kube-default", "best-fit", "queue=any-fit", "queue=fifo");

  private final ResultFolder folder;
  private final @Nullable Goal goal;
  private final Map<Setting, SortedMap<String, SeedFigures>> runs = new HashMap<>();
  private final Map<Objective, Tally> tallies = new HashMap<>();
  private final Intervals intervals = new Intervals();
  private final Compared compared;
  private final LaterPhases later;
  private final Objectives objectives;
  private final List<String> columns;
  private final List<Setting> settings;
  private final List<Integer> axes;
  private final List<String> policies;
  private final String baseline;

  /** The cell of each value of the compared axis, by its name. */
  private final Map<String, Optional<Object>> cells = new HashMap<>();

  private Standings(ResultFolder folder, Choice choice) {
    this.folder = folder;
    goal = choice.parsedGoal();
    Axes found = Axes.of(folder);
    Map<String, Set<Optional<Object>>> values = found.values();
    compared = Compared.of(choice, values);
    columns = values.keySet().stream().filter(axis -> !axis.equals(compared.column())).toList();
    later = new LaterPhases(folder);
    String ofLater = later.isEmpty() ? null : found.laterMeasure(compared);
    String usual = ofLater != null ? ofLater : found.sizeMeasure(compared);
    objectives =
        new Objectives(
            found.objectives(),
            later,
            choice.rankBy() != null ? choice.rankBy() : usual,
            found.resizes(compared));
    Set<Optional<Object>> present = values.getOrDefault(compared.column(), Set.of());
    present.forEach(cell -> cells.put(compared.nameOfCell(cell.orElse(null)), cell));
    Set<String> succeeded = readRuns();
    settings = runs.keySet().stream().sorted(Setting::compare).toList();
    axes =
        IntStream.range(0, columns.size())
            .filter(axis -> values.getOrDefault(columns.get(axis), Set.of()).size() > 1)
            .boxed()
            .toList();
    Set<String> ordered = new LinkedHashSet<>(folder.manifest().policies());
    ordered.retainAll(cells.keySet());
    present.stream()
        .sorted((a, b) -> Setting.VALUE_ORDER.compare(a.orElse(null), b.orElse(null)))
        .forEach(cell -> ordered.add(compared.nameOfCell(cell.orElse(null))));
    policies = List.copyOf(ordered);
    baseline =
        choice.baseline() != null
            ? compared.resolve(choice.baseline(), present)
            : Stream.of(USUAL_BASELINES.stream(), listedFirst(present), policies.stream())
                .flatMap(part -> part)
                .filter(succeeded::contains)
                .findFirst()
                .orElse(policies.isEmpty() ? "" : policies.get(0));
  }

  /** Reads the folder's {@code runs}. */
  public static Standings read(ResultFolder folder, Choice choice) {
    return new Standings(folder, choice);
  }

  private Stream<String> listedFirst(Set<Optional<Object>> present) {
    return folder
        .history()
        .firstOf(compared.column())
        .map(value -> compared.find(value, present))
        .stream();
  }

  /** Gives the policies that have a run which succeeded. */
  private Set<String> readRuns() {
    Map<Object, Object> known = new HashMap<>();
    UnaryOperator<Object> shared = value -> known.computeIfAbsent(value, first -> first);
    Set<String> succeeded = new HashSet<>();
    List<String> asked = new ArrayList<>(settingColumns());
    asked.addAll(List.of(compared.column(), Manifest.SEED, "status", SeedFigures.WINDOW));
    asked.addAll(objectives.columnsToRead());
    folder.scan(
        Table.RUNS,
        asked,
        row -> {
          String policy = (String) shared.apply(compared.nameOf(row));
          Setting setting = settingOf(row, shared);
          SeedFigures seeds =
              runs.computeIfAbsent(setting, first -> new TreeMap<>())
                  .computeIfAbsent(policy, first -> new SeedFigures(objectives.columns(setting)));
          if (row.text("status").equals("ok")) {
            seeds.add(
                row.whole(Manifest.SEED),
                row.number(SeedFigures.WINDOW),
                column -> objectives.value(row, setting.metric(), column));
            succeeded.add(policy);
          } else {
            seeds.addFailure();
          }
        });
    return succeeded;
  }

  public ResultFolder folder() {
    return folder;
  }

  public Compared compared() {
    return compared;
  }

  @Nullable Goal goal() {
    return goal;
  }

  Intervals intervals() {
    return intervals;
  }

  boolean descheduled() {
    return later.descheduled();
  }

  /** What one of {@link #policies} has in the compared column. */
  @Nullable Object cellOf(String policy) {
    return Objects.requireNonNull(cells.get(policy)).orElse(null);
  }

  /** Null if the policy was not run in the setting. */
  @Nullable SeedFigures runs(Setting setting, String policy) {
    return Objects.requireNonNull(runs.get(setting)).get(policy);
  }

  /** The columns that {@link #settingOf} needs. */
  public List<String> settingColumns() {
    return Stream.concat(columns.stream(), Stream.of("replay", "objective")).toList();
  }

  /** The setting of a row of {@code runs}. */
  public Setting settingOf(Row row) {
    return settingOf(row, UnaryOperator.identity());
  }

  private Setting settingOf(Row row, UnaryOperator<Object> shared) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      Object value = row.get(columns.get(i));
      values[i] = value == null ? null : shared.apply(value);
    }
    Objective own = Objectives.ownOf(row);
    return new Setting(Arrays.asList(values), objectives.rank(own), own.isTime());
  }

  /** Whether every seed has the same pods arrive in the same order. */
  boolean replaysOneTrace(Setting setting) {
    // A folder always has a column for inflation; without one, nothing is known of the arrivals.
    return columns.contains("inflation")
        && Stream.of("inflation", "window").allMatch(column -> valueOf(setting, column).isEmpty())
        && (setting.queued() || !valueOf(setting, "order").contains("shuffled"))
        && !List.of("window", "order").contains(compared.column());
  }

  /** What a setting's runs have for a setting of the job; empty for its default. */
  public String valueOf(Setting setting, String column) {
    int position = columns.indexOf(column);
    return position >= 0
        ? Objects.toString(setting.values().get(position), "")
        : String.join("", folder.manifest().fixedSettings().getOrDefault(column, List.of()));
  }

  /** Says so if runs failed, or if policies do not have the same seeds. */
  String gaps() {
    long failed =
        runs.values().stream()
            .flatMap(all -> all.values().stream())
            .mapToLong(SeedFigures::failed)
            .sum();
    if (failed > 0) {
      return count(failed, "run") + " failed, and " + (failed == 1 ? "is" : "are") + " left out.";
    }
    boolean uneven =
        runs.values().stream()
            .anyMatch(
                all ->
                    all.size() < policies.size()
                        || all.values().stream().map(SeedFigures::count).distinct().count() > 1);
    return uneven
        ? "Not every "
            + compared.noun()
            + " was run in every setting and on every seed; only shared runs are compared."
        : "";
  }

  /** The names of a setting's values. */
  public List<String> columns() {
    return columns;
  }

  /** The positions of the columns in which settings differ. */
  public List<Integer> axes() {
    return axes;
  }

  /** By metric, and then by their values. */
  public List<Setting> settings() {
    return settings;
  }

  public List<Setting> settings(Objective metric) {
    return settings.stream().filter(setting -> setting.metric().equals(metric)).toList();
  }

  /** By their first policy's flaws and then its mean, the best first. */
  public List<Setting> bestSettings(Objective metric) {
    return settings(metric).stream()
        .map(setting -> Map.entry(setting, cost(ranking(setting).first(), metric)))
        .sorted(Map.Entry.comparingByValue(Arrays::compare))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static double[] cost(Standing standing, Objective metric) {
    return DoubleStream.concat(
            DoubleStream.of(standing.flaws()),
            DoubleStream.of(-metric.direction() * standing.mean()))
        .toArray();
  }

  /** The metrics that some setting is judged by. */
  public List<Objective> metrics() {
    return settings.stream().map(Setting::metric).distinct().toList();
  }

  /** In the order in which jobs named them. */
  public List<String> policies() {
    return policies;
  }

  /** At most so many, those that rank first most often under this metric at the front. */
  public List<String> bestPolicies(Objective metric, int most) {
    return tally(metric).best().stream().limit(most).map(entry -> entry.policy).toList();
  }

  /** Empty only in a folder without runs. */
  public String baseline() {
    return baseline;
  }

  public Ranking ranking(Setting setting) {
    return Ranking.of(
        setting,
        Objects.requireNonNull(runs.get(setting)),
        baseline,
        compared.isPolicy(),
        intervals);
  }

  /** A policy at the start of a sentence. A name keeps its spelling. */
  String subject(String policy) {
    String words = compared.inWords(policy);
    return policy.endsWith(words) ? words : Wording.capital(words);
  }

  /** What sets this setting apart, such as {@code workload a, inflation 1.3}. */
  public String label(Setting setting) {
    return label(setting, axes, ", ");
  }

  String label(Setting setting, List<Integer> shown, String separator) {
    return shown.stream()
        .map(axis -> Setting.inWords(columns.get(axis), Setting.text(setting.values().get(axis))))
        .collect(Collectors.joining(separator));
  }

  Tally tally(Objective metric) {
    if (!tallies.containsKey(metric)) {
      Tally tally = new Tally(intervals);
      settings(metric).forEach(setting -> tally.add(ranking(setting)));
      tallies.put(metric, tally);
    }
    return tallies.get(metric);
  }
}
