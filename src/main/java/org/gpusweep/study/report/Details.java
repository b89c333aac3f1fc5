package org.gpusweep.study.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Row;

/** Streams the tables into the series that the page shows, and notes failures and warnings. */
final class Details {
  /** What all maps together may show. */
  private static final long MAX_MAP_GPUS = 250_000;

  final Problems failures = new Problems("error", text -> text);
  final Problems warnings = new Problems("warning", new Alike()::keyOf);

  private final ResultFolder folder;
  private final Standings standings;
  private final Map<Map.Entry<Setting, String>, Series> shown = new HashMap<>();
  private final Map<String, Run> runs = new HashMap<>();
  private final Map<String, Set<String>> names = new HashMap<>();
  private final LongSummaryStatistics capacityMilli = new LongSummaryStatistics();
  private long runCount;

  private record Run(Series series, long seed) {}

  Details(Standings standings, Views views) {
    this.folder = standings.folder();
    this.standings = standings;
    for (Views.View view : views.all()) {
      view.series().forEach(one -> shown.put(Map.entry(one.setting, one.standing.policy()), one));
    }
    List<String> columns = new ArrayList<>(standings.settingColumns());
    columns.addAll(
        List.of(Manifest.RUN_ID, Manifest.SEED, standings.compared().column(), "capacity_milli"));
    columns.addAll(List.of("status", "error", "warnings"));
    for (String column : List.of("cluster", "workload", "inflation", "replay")) {
      columns.add(column);
      names.put(column, new TreeSet<>(Setting.VALUE_ORDER));
    }
    columns.addAll(WaitMeans.COLUMNS);
    columns.addAll(IdleMeans.COLUMNS);
    folder.scan(Table.RUNS, columns, this::addRun);
    allotMaps(views);
    feed("curves", CurveBands.COLUMNS);
    feed("phases", PhaseMeans.COLUMNS);
    feed("unplaced", UnplacedSizes.COLUMNS);
    feed("timeline", Timeline.COLUMNS);
    feed("nodes", GpuMap.COLUMNS);
    feed(folder.tables().contains("jobs") ? "jobs" : "stages", WaitShares.COLUMNS);
  }

  long runCount() {
    return runCount;
  }

  /**
   * The distinct cells of {@code cluster}, {@code workload}, {@code inflation} or {@code replay}.
   */
  Set<String> namesIn(String column) {
    return Objects.requireNonNull(names.get(column));
  }

  /** Over the runs that succeeded. */
  LongSummaryStatistics capacityMilli() {
    return capacityMilli;
  }

  private void addRun(Row row) {
    runCount++;
    names.forEach(
        (column, seen) ->
            Optional.ofNullable(row.get(column)).map(Object::toString).ifPresent(seen::add));
    Setting setting = standings.settingOf(row);
    String policy = standings.compared().nameOf(row);
    long seed = row.whole(Manifest.SEED);
    if (!row.text("status").equals("ok")) {
      failures.add(List.of(row.text("error")), describe(policy, seed, setting));
      return;
    }
    capacityMilli.accept(row.whole("capacity_milli"));
    if (!row.text("warnings").isEmpty()) {
      warnings.add(
          row.text("warnings").lines().distinct().toList(), describe(policy, seed, setting));
    }
    Series series = shown.get(Map.entry(setting, policy));
    if (series != null) {
      series.capacityMilli = row.whole("capacity_milli");
      runs.put(row.text(Manifest.RUN_ID), new Run(series, seed));
      pass(Table.RUNS, row);
    }
  }

  private String describe(String policy, long seed, Setting setting) {
    String label = standings.label(setting);
    return policy + ", seed " + seed + (label.isEmpty() ? "" : ", " + label);
  }

  /** Every view's best series gets a map before any view's second does. */
  private void allotMaps(Views views) {
    long room = MAX_MAP_GPUS;
    for (int place = 0; place < Views.MAX_SERIES_IN_VIEW; place++) {
      for (Views.View view : views.all()) {
        if (place < view.series().size()) {
          Series series = view.series().get(place);
          room -= Math.min(series.capacityMilli / 1000, 8L * GpuMap.MAX_NODES);
          series.parts.put("nodes", room >= 0 ? new GpuMap() : new GpuMap.LeftOut());
        }
      }
    }
  }

  private void feed(String table, List<String> columns) {
    List<String> all = Stream.concat(Stream.of(Manifest.RUN_ID), columns.stream()).toList();
    folder.scan(table, all, row -> pass(table, row));
  }

  private void pass(String table, Row row) {
    Run run = runs.get(row.text(Manifest.RUN_ID));
    if (run != null) {
      Part part = run.series().parts.get(table);
      if (part != null) {
        part.add(run.seed(), run.series().weights.getOrDefault(run.seed(), 0.0), row);
      }
    }
  }
}
