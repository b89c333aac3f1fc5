package org.gpusweep.study.job;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Values;

/**
 * The runs of a checked job: the product of its axes, with seeds innermost. It holds each input
 * once and makes a run only when asked, so it is as cheap to send for a million runs as for one.
 */
public final class Grid implements Serializable {
  private static final long serialVersionUID = 1;

  static final int MAX_SETTINGS = 1_000_000;
  private static final int MAX_SETTINGS_AHEAD = 10_000;

  private static final List<Key<?>> ALWAYS_COLUMNS =
      List.of(
          CoreKeys.CLUSTER,
          CoreKeys.WORKLOAD,
          CoreKeys.POLICY,
          ScenarioKeys.INFLATION,
          ScenarioKeys.SEED);

  private final List<Axis> axes;
  private final Seeds seeds;
  private final List<String> keep;
  private final List<Definition> definitions;
  private final List<String> warnings;
  private final transient List<NamedFile> files;
  private final Map<String, List<String>> settingValues = new LinkedHashMap<>();
  private final List<Column> columns = new ArrayList<>();
  private Ceilings ceilings = new Ceilings();

  /**
   * A column that tells runs apart.
   *
   * @param ofPolicy whether it is a swept weight, option or device. The policy's name tells those
   *     runs apart already, so they are compared with other policies, not set apart from them.
   */
  public record Column(String name, ColumnType kind, boolean ofPolicy) implements Serializable {}

  /** What a name in a column stands for. Results that give one name two digests must not mix. */
  public record Definition(String column, String name, String digest, String formerDigest)
      implements Serializable {
    Definition(String column, String name, String digest) {
      this(column, name, digest, digest);
    }

    /** Whether a folder's digest is of the same thing, be it made as release 0.1.0 made it. */
    public boolean isStill(String recorded) {
      return recorded.equals(digest) || recorded.equals(formerDigest);
    }
  }

  Grid(
      List<Axis> axes,
      Seeds seeds,
      List<String> keep,
      List<Definition> definitions,
      List<String> warnings,
      List<NamedFile> files) {
    this.files = files;
    this.axes = List.copyOf(axes);
    this.seeds = seeds;
    this.keep = List.copyOf(keep);
    this.definitions = List.copyOf(definitions);
    this.warnings = List.copyOf(warnings);
    ALWAYS_COLUMNS.forEach(key -> columns.add(columnOf(key)));
    Map<String, Set<String>> changes = Points.changes(axes);
    for (Axis axis : axes) {
      for (Key<?> key : axis.keys()) {
        Set<String> values = Objects.requireNonNull(changes.get(key.name()));
        if (key.isDerived() && !axis.varies(key)) {
          // Whether the one value is the default depends on the run, so it is kept as it is.
          if (values.size() > 1) {
            values.remove("");
          }
          values.add(new Values(Points.get(axes, 0)).canonical(key));
        }
        if (!values.equals(Set.of(""))) {
          settingValues.put(key.column(), List.copyOf(values));
        }
        boolean swept = axis.listed().contains(key.name()) || axis.varies(key);
        if (swept && !ALWAYS_COLUMNS.contains(key)) {
          columns.add(columnOf(key));
        }
      }
    }
    Set<Column> ofPolicies = new LinkedHashSet<>();
    Axis.policies(axes).forEach(policy -> ofPolicies.addAll(policy.columns()));
    columns.addAll(ofPolicies);
  }

  /**
   * This job with the seeds of another, if that has any, and with its policies after the own. No
   * input is read again.
   */
  public Grid with(JobSpec other, Registry registry) {
    GridReader reader = other.reader(registry);
    Map<String, NamedPolicy> all = new LinkedHashMap<>();
    Stream.concat(Axis.policies(axes).stream(), reader.ownPolicies().stream())
        .forEach(named -> all.putIfAbsent(CoreKeys.POLICY.type().canonical(named), named));
    return changed(reader, List.copyOf(all.values()), keep, files);
  }

  /** The same with the other's policies alone, each given these profiles, and no large table. */
  public Grid instead(JobSpec other, Map<String, Policy> profiles, Registry registry) {
    GridReader reader = other.reader(registry);
    return changed(
        reader,
        reader.ownPolicies().stream().map(named -> named.with(profiles, registry)).toList(),
        List.of(),
        files.stream().filter(file -> !file.setting().equals(CoreKeys.POLICY.name())).toList());
  }

  private Grid changed(
      GridReader reader, List<NamedPolicy> policies, List<String> kept, List<NamedFile> read) {
    Axis policy = GridReader.axisOf(policies);
    List<Definition> defined = new ArrayList<>(definitions);
    defined.removeIf(definition -> definition.column().equals(policy.name()));
    defined.addAll(reader.policyDefinitions(List.of(policy)));
    Grid grid =
        new Grid(
            axes.stream().map(axis -> axis.name().equals(policy.name()) ? policy : axis).toList(),
            reader.seeds(seeds),
            kept,
            defined,
            warnings,
            Stream.concat(read.stream(), reader.files().stream()).distinct().toList());
    grid.ceilings = ceilings;
    return grid;
  }

  private static Column columnOf(Key<?> key) {
    return new Column(key.column(), key.type().kind(), false);
  }

  /** The number of runs. */
  public int size() {
    return (int) Points.count(axes) * seeds.count();
  }

  /** Runs {@code k * seedCount()} up to the next multiple differ in their seeds alone. */
  public int seedCount() {
    return seeds.count();
  }

  public GridRun run(int index) {
    Objects.checkIndex(index, size());
    Map<String, Object> values = new HashMap<>(Points.get(axes, index / seeds.count()));
    values.put(ScenarioKeys.SEED.name(), seeds.get(index % seeds.count()));
    return new GridRun(new Values(values), ceilings);
  }

  /** Works the runs' ceilings out on another thread, so that no run has to. */
  public void solveCeilingsAhead() {
    Thread solver =
        new Thread(
            () -> {
              for (int at = 0; at < Math.min(size() / seedCount(), MAX_SETTINGS_AHEAD); at++) {
                run(at * seedCount()).ceilingPct();
              }
            },
            "gpusweep-ceilings");
    solver.setDaemon(true);
    solver.start();
  }

  /** {@code cluster, workload, policy, inflation, seed}, and then any other axis. */
  public List<Column> columns() {
    return List.copyOf(columns);
  }

  public Set<String> keep() {
    return Collections.unmodifiableSet(new LinkedHashSet<>(keep));
  }

  /** In the order of the job. */
  public List<Policy> policies() {
    return Axis.policies(axes).stream().map(NamedPolicy::policy).toList();
  }

  public List<String> policyNames() {
    return policies().stream().map(Policy::name).toList();
  }

  /** The settings that have several values, each with its count. Their product is the size. */
  public Map<String, Integer> axisSizes() {
    Map<String, Integer> sizes = new LinkedHashMap<>();
    axes.forEach(axis -> sizes.putAll(axis.sizes()));
    sizes.put(ScenarioKeys.SEED.name(), seeds.count());
    sizes.values().removeIf(size -> size == 1);
    return sizes;
  }

  /**
   * The canonical values of each setting, by column name, with "" for the default. A setting that
   * has its default in every run is left out, as are {@code seed} and {@code keep}. But where the
   * default follows from other settings, a value that the job spells out is there as well.
   */
  public Map<String, List<String>> settingValues() {
    return new LinkedHashMap<>(settingValues);
  }

  /** Whether every run gives a setting this canonical value, or for "" its default. */
  public boolean hasThroughout(String column, String value) {
    Key<?> key = Keys.ofColumn(column);
    return key != null
        && IntStream.range(0, (int) Points.count(axes))
            .mapToObj(index -> new Values(Points.get(axes, index)))
            .allMatch(at -> value.isEmpty() ? !at.isChanged(key) : at.canonical(key).equals(value));
  }

  /** Every input and policy. */
  public List<Definition> definitions() {
    return definitions;
  }

  /** About the job itself. Those about its inputs come with each run's result. */
  public List<String> warnings() {
    return warnings;
  }

  /** What the job reads. They are known on the driver alone. */
  public List<NamedFile> files() {
    return files;
  }

  /** The distinct cells, in the job's order, of each column that can be compared. */
  public Map<String, Set<Optional<Object>>> axisValues() {
    Map<String, Set<Optional<Object>>> cells = new LinkedHashMap<>();
    columns.stream()
        .filter(column -> !column.ofPolicy() && !column.name().equals(ScenarioKeys.SEED.column()))
        .forEach(column -> cells.put(column.name(), new LinkedHashSet<>()));
    for (int index = 0; index < size(); index += seedCount()) {
      GridRun run = run(index);
      cells.forEach((column, seen) -> seen.add(Optional.ofNullable(run.cell(column))));
    }
    return cells;
  }

  /**
   * The settings of {@link #resolvedJob}, but a scheduler's file stays a file, with all that it
   * says.
   */
  public Map<String, Object> repeatableJob() {
    Map<String, Object> job = ResolvedJob.settings(axes, seeds, keep);
    List<NamedPolicy> policies = Axis.policies(axes);
    if (policies.stream().anyMatch(policy -> policy.origin() != null)) {
      job.put(
          CoreKeys.POLICY.name(),
          policies.stream()
              .map(
                  policy ->
                      policy.origin() != null
                          ? policy.origin().file().location()
                          : CoreKeys.POLICY.type().resolved(policy))
              .toList());
    }
    return job;
  }

  /** A job file that gives the same runs from any directory. */
  public String resolvedJob() {
    return ResolvedJob.yaml(axes, seeds, keep);
  }
}
