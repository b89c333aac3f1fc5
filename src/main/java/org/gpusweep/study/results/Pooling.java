package org.gpusweep.study.results;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Field;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.results.Manifest.Digest;
import org.jspecify.annotations.Nullable;

/** Decides whether a job's runs may join a folder's, and what the folder then says of itself. */
final class Pooling {
  private static final List<String> DEFAULT = List.of("");

  private Pooling() {}

  /** The manifest of a folder made for this job. */
  static Manifest manifestOf(Grid grid, List<String> tables, String productVersion) {
    List<Manifest.Key> keys = new ArrayList<>();
    Map<String, List<String>> fixed = new TreeMap<>(grid.settingValues());
    for (Grid.Column column : grid.columns()) {
      keys.add(new Manifest.Key(column.name(), column.kind(), column.ofPolicy()));
      fixed.remove(column.name());
    }
    Manifest empty =
        new Manifest(
            Manifest.FORMAT_VERSION,
            "",
            Corrections.count(),
            null,
            keys,
            fixed,
            List.of(),
            List.of(),
            Map.of(),
            null);
    return extend(empty, grid, tables, productVersion);
  }

  /** The folder's manifest once the job has joined it. The columns that it has do not change. */
  static Manifest extend(Manifest old, Grid grid, List<String> tables, String productVersion) {
    Map<List<String>, Digest> digests = new LinkedHashMap<>();
    old.digests().forEach(it -> digests.put(List.of(it.column(), it.name()), it));
    for (Grid.Definition it : grid.definitions()) {
      digests.put(List.of(it.column(), it.name()), new Digest(it.column(), it.name(), it.digest()));
    }
    List<String> keyNames = old.keys().stream().map(Manifest.Key::name).toList();
    Map<String, List<Field>> fields = new LinkedHashMap<>(old.tables());
    for (String table : tables) {
      fields.putIfAbsent(
          table,
          Tables.columnsOf(table).stream()
              // The replay mode is a column of runs, and so is there already when it is an axis.
              .filter(column -> !keyNames.contains(column.name()))
              .map(Column::field)
              .toList());
    }
    Map<String, List<String>> fixed = new TreeMap<>(old.fixedSettings());
    fixed.replaceAll((setting, values) -> shared(setting, values, grid));
    fixed.values().removeIf(DEFAULT::equals);
    return new Manifest(
        old.formatVersion(),
        productVersion,
        old.corrections(),
        null,
        old.keys(),
        fixed,
        List.copyOf(digests.values()),
        Stream.concat(old.policies().stream(), grid.policyNames().stream()).distinct().toList(),
        fields,
        null);
  }

  /**
   * Why the job's results must not be pooled with the folder's; null if they may.
   *
   * @param inUse whether rows that will stay depend on what the name stood for
   */
  static @Nullable String objection(Manifest folder, Grid grid, Predicate<Grid.Definition> inUse) {
    Map<List<String>, String> known = new HashMap<>();
    folder.digests().forEach(it -> known.put(List.of(it.column(), it.name()), it.digest()));
    for (Grid.Definition it : grid.definitions()) {
      String digest = known.get(List.of(it.column(), it.name()));
      if (digest != null && !it.isStill(digest) && inUse.test(it)) {
        return "the " + it.column() + " '" + it.name() + "' has changed since they were computed";
      }
    }
    if (needsFiguresByJob(folder, grid)) {
      return "they have no figures by job, which runs that stop jobs are ranked by";
    }
    Map<String, List<String>> job = grid.settingValues();
    Set<String> settings = new TreeSet<>(job.keySet());
    settings.addAll(folder.fixedSettings().keySet());
    folder.keys().forEach(key -> settings.remove(key.name()));
    for (String setting : settings) {
      List<String> before = folder.fixedSettings().getOrDefault(setting, DEFAULT);
      if (shared(setting, before, grid).isEmpty()) {
        return "they have no column for "
            + setting
            + ", which was "
            + shown(before)
            + " and is now "
            + shown(job.getOrDefault(setting, DEFAULT));
      }
    }
    return null;
  }

  /** Of the ways to describe a setting in all of a folder's runs, those that fit the job's too. */
  private static List<String> shared(String setting, List<String> values, Grid grid) {
    return values.stream().filter(value -> grid.hasThroughout(setting, value)).toList();
  }

  /** A warning for each input that the folder holds under a name which the job does not use. */
  static List<String> renamedInputs(Manifest folder, Grid grid) {
    Set<List<String>> used = new HashSet<>();
    Map<List<String>, String> nameOfContents = new HashMap<>();
    for (Grid.Definition it : grid.definitions()) {
      used.add(List.of(it.column(), it.name()));
      // A policy's digest is of what its name does not say, so many share one.
      if (!it.column().equals("policy")) {
        nameOfContents.putIfAbsent(List.of(it.column(), it.digest()), it.name());
      }
    }
    List<String> warnings = new ArrayList<>();
    for (Digest old : folder.digests()) {
      String name = nameOfContents.get(List.of(old.column(), old.digest()));
      if (name != null && !used.contains(List.of(old.column(), old.name()))) {
        warnings.add(
            ("the folder also holds the " + old.column() + " '" + name + "' as '" + old.name())
                + "', so the same runs may count twice; --overwrite keeps only this job's");
      }
    }
    return warnings;
  }

  /**
   * A warning for each way in which the job's rules differ from those of the folder's first runs.
   */
  static List<String> correctedRules(Manifest folder, Grid grid) {
    return folder.corrections() == Corrections.count()
        ? List.of()
        : IntStream.iterate(0, run -> run < grid.size(), run -> run + grid.seedCount())
            .mapToObj(run -> Corrections.warning(folder, grid.run(run).settings()))
            .flatMap(Optional::stream)
            .distinct()
            .toList();
  }

  private static boolean needsFiguresByJob(Manifest folder, Grid grid) {
    String column = Figure.JOB_COMPLETION.column();
    List<Field> fields = folder.fields(Table.RUNS);
    return !fields.isEmpty()
        && fields.stream().noneMatch(field -> field.name().equals(column))
        && IntStream.iterate(0, run -> run < grid.size(), run -> run + grid.seedCount())
            .anyMatch(
                run -> Features.objectiveOf(grid.run(run).settings()).column().equals(column));
  }

  private static String shown(List<String> values) {
    String text =
        String.join(" or ", values.stream().map(it -> it.isEmpty() ? "the default" : it).toList());
    return text.length() > 60 ? text.substring(0, 57) + "..." : text;
  }
}
