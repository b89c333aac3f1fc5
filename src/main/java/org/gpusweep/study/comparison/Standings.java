package org.gpusweep.study.comparison;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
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
  private static final List<String> USUAL_BASELINES =
      List.of("kube-default", "best-fit", "queue=any-fit", "queue=fifo");

  private final List<String> columns;
  private final Map<Setting, SortedMap<String, SeedFigures>> runs = new HashMap<>();
  private final Map<Objective, Tally> tallies = new HashMap<>();
  private final Map<Objective, List<String>> figures = new HashMap<>();
  private final Intervals intervals = new Intervals();
  private final List<Setting> settings;
  private final List<Integer> axes;
  private final List<String> policies;
  private final String baseline;
  private final @Nullable Objective byTime;

  private final Compared compared;

  /** The cell of each value of the compared axis, by its name. */
  private final Map<String, Optional<Object>> cells = new HashMap<>();

  private Standings(ResultFolder folder, Compared compared, @Nullable String wanted) {
    this.compared = compared;
    columns =
        ComparisonsTable.axesOf(folder).stream()
            .filter(axis -> !axis.equals(compared.column()))
            .toList();
    byTime = Objectives.forTimes(folder);
    Map<Object, Object> known = new HashMap<>();
    UnaryOperator<Object> shared = value -> known.computeIfAbsent(value, first -> first);
    Set<String> present =
        new TreeSet<>(compared.isPolicy() ? Comparator.naturalOrder() : Setting.VALUE_ORDER);
    Set<String> succeeded = new TreeSet<>();
    List<String> asked = new ArrayList<>(settingColumns());
    asked.addAll(List.of(compared.column(), Manifest.SEED, "status", SeedFigures.WINDOW));
    Objectives.ALL.stream()
        .flatMap(objective -> Objectives.columns(objective).stream())
        .distinct()
        .forEach(asked::add);
    folder.scan(
        Table.RUNS,
        asked,
        row -> {
          String policy = (String) shared.apply(compared.nameOf(row));
          cells.computeIfAbsent(policy, first -> Optional.ofNullable(row.get(compared.column())));
          present.add(policy);
          if (add(row, settingOf(row, shared), policy)) {
            succeeded.add(policy);
          }
        });
    settings = runs.keySet().stream().sorted(Setting::compare).toList();
    axes = IntStream.range(0, columns.size()).filter(this::varies).boxed().toList();
    Set<String> ordered = new LinkedHashSet<>(folder.manifest().policies());
    ordered.retainAll(present);
    ordered.addAll(present);
    policies = List.copyOf(ordered);
    if (wanted != null) {
      checkBaseline(compared.nameOf(wanted), policies);
    }
    baseline = wanted != null ? compared.nameOf(wanted) : usualBaseline(policies, succeeded);
  }

  /**
   * Reads the folder's {@code runs}.
   *
   * @param baseline null for the usual one
   */
  public static Standings read(ResultFolder folder, @Nullable String baseline) {
    return read(folder, null, baseline);
  }

  /** The same along an axis that the user names; null for the usual one. */
  public static Standings read(
      ResultFolder folder, @Nullable String axis, @Nullable String baseline) {
    Compared compared =
        axis != null
            ? Compared.named(axis, ComparisonsTable.axesOf(folder))
            : baseline != null && folder.manifest().policies().contains(baseline)
                ? Compared.POLICY
                : Compared.usual(folder);
    return new Standings(folder, compared, baseline);
  }

  public Compared compared() {
    return compared;
  }

  /** What one of {@link #policies} has in the compared column. */
  @Nullable Object cellOf(String policy) {
    return Objects.requireNonNull(cells.get(policy)).orElse(null);
  }

  /** Refuses a baseline that is not one of these policies. */
  public static void checkBaseline(String baseline, List<String> policies) {
    if (!policies.contains(baseline)) {
      throw new InputException(
          "--baseline must be one of the policies run: "
              + Suggestions.unknown("policy", baseline, policies));
    }
  }

  private static String usualBaseline(List<String> policies, Set<String> succeeded) {
    return Stream.concat(USUAL_BASELINES.stream(), policies.stream())
        .filter(succeeded::contains)
        .findFirst()
        .orElse(policies.isEmpty() ? "" : policies.get(0));
  }

  /** Whether the run succeeded. */
  private boolean add(Row row, Setting setting, String policy) {
    SeedFigures seeds =
        runs.computeIfAbsent(setting, first -> new TreeMap<>())
            .computeIfAbsent(
                policy,
                first ->
                    new SeedFigures(
                        figures.computeIfAbsent(setting.metric(), Objectives::columns)));
    if (!row.text("status").equals("ok")) {
      seeds.addFailure();
      return false;
    }
    seeds.add(row);
    return true;
  }

  private boolean varies(int column) {
    return settings.stream()
        .anyMatch(
            s -> !Objects.equals(s.values().get(column), settings.get(0).values().get(column)));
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
    Objective own = Objectives.of(row);
    return new Setting(Arrays.asList(values), own.isTime() && byTime != null ? byTime : own);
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

  /** What sets this setting apart, such as {@code workload=a, inflation=1.3}. */
  public String label(Setting setting) {
    return axes.stream()
        .map(axis -> columns.get(axis) + "=" + Setting.text(setting.values().get(axis)))
        .collect(Collectors.joining(", "));
  }

  Tally tally(Objective metric) {
    if (!tallies.containsKey(metric)) {
      Tally tally = new Tally(metric);
      settings(metric).forEach(setting -> tally.add(ranking(setting)));
      tallies.put(metric, tally);
    }
    return tallies.get(metric);
  }
}
