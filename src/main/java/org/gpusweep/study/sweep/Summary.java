package org.gpusweep.study.sweep;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.ParquetRuntimeException;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Field;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.Names;
import org.gpusweep.study.comparison.Intervals;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.Row;
import org.gpusweep.study.results.RowWriter;
import org.gpusweep.study.results.Staging;
import org.gpusweep.study.results.StorageException;
import org.gpusweep.study.results.Store;
import org.gpusweep.study.results.TableScan;
import org.gpusweep.study.results.Tables;
import org.jspecify.annotations.Nullable;

/**
 * The {@code summary} table. Sums of doubles depend on their order, so each setting's runs are
 * added up in the order of their seeds: the digits are the same for any file layout.
 */
final class Summary {
  private static final String WINDOW = "window_start_s";
  private static final String ERROR = "error";
  private static final List<String> STATISTICS = List.of("_mean", "_sd", "_ci95_low", "_ci95_high");

  private final List<Field> keys;
  private final List<String> measures;
  private final Intervals intervals = new Intervals();

  /** A figure is NaN where the run has none. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Run(long seed, double window, boolean failed, double[] figures) {}

  private Summary(Manifest manifest) {
    keys =
        manifest.keys().stream()
            .filter(key -> !key.name().equals(Manifest.SEED))
            .map(Manifest.Key::field)
            .toList();
    measures = Tables.summarised(manifest).stream().map(Field::name).toList();
  }

  /** Reads {@code runs} as it now stands, and stages the table. */
  static Staging.File stage(Staging staging) {
    Summary summary = new Summary(staging.manifest());
    String path = staging.newPath(Tables.SUMMARY);
    try {
      Store store = staging.location().open();
      Map<List<@Nullable Object>, List<Run>> settings = summary.read(staging, store);
      RowWriter writer = new RowWriter(store.create(path), summary.fields());
      try (writer) {
        for (var setting : settings.keySet().stream().sorted(Summary::compare).toList()) {
          writer.write(summary.row(setting, settings.getOrDefault(setting, List.of())));
        }
      }
      return new Staging.File(Tables.SUMMARY, path, writer.bytes(), false);
    } catch (IOException | ParquetRuntimeException e) {
      throw new StorageException(staging.location(), e);
    }
  }

  private List<Field> fields() {
    List<Field> fields = new ArrayList<>(keys);
    fields.add(new Field("count", ColumnType.WHOLE));
    fields.add(new Field("failed", ColumnType.WHOLE));
    for (String measure : measures) {
      STATISTICS.forEach(suffix -> fields.add(new Field(measure + suffix, ColumnType.NUMBER)));
    }
    return fields;
  }

  private Map<List<@Nullable Object>, List<Run>> read(Staging staging, Store store) {
    List<String> columns = new ArrayList<>(List.of(Manifest.SEED, WINDOW, ERROR));
    keys.forEach(key -> columns.add(key.name()));
    columns.addAll(measures);
    Map<List<@Nullable Object>, List<Run>> settings = new HashMap<>();
    try (TableScan rows = staging.published(store).rows(Table.RUNS, columns)) {
      while (rows.hasNext()) {
        Row row = rows.next();
        @Nullable Object[] setting = new Object[keys.size()];
        Arrays.setAll(setting, i -> row.get(keys.get(i).name()));
        double[] figures = new double[measures.size()];
        Arrays.setAll(figures, i -> row.number(measures.get(i)));
        settings
            .computeIfAbsent(Arrays.asList(setting), first -> new ArrayList<>(1))
            .add(
                new Run(
                    row.whole(Manifest.SEED), row.number(WINDOW), row.get(ERROR) != null, figures));
      }
    }
    return settings;
  }

  private @Nullable Object[] row(List<@Nullable Object> setting, List<Run> runs) {
    // Seeds that replay one window are not independent, so they count as one, with their mean.
    Map<Object, List<Run>> samples = new LinkedHashMap<>();
    for (Run run : runs.stream().sorted(Comparator.comparingLong(Run::seed)).toList()) {
      Object sample = Double.isNaN(run.window) ? run : run.window;
      samples.computeIfAbsent(sample, first -> new ArrayList<>(1)).add(run);
    }
    long failed = runs.stream().filter(Run::failed).count();
    List<@Nullable Object> cells = new ArrayList<>(setting);
    cells.addAll(List.of(runs.size() - failed, failed));
    for (int measure = 0; measure < measures.size(); measure++) {
      Moments all = new Moments();
      for (List<Run> sample : samples.values()) {
        Moments within = new Moments();
        for (Run run : sample) {
          within.add(run.figures[measure]);
        }
        all.add(within.mean());
      }
      double mean = all.mean();
      double sd = all.count < 2 ? Double.NaN : Math.sqrt(all.squares / (all.count - 1));
      double half =
          all.count < 2 ? sd : sd * (intervals.quantile(all.count) / Math.sqrt(all.count));
      Stream.of(mean, sd, mean - half, mean + half)
          .forEach(value -> cells.add(value.isNaN() ? null : value));
    }
    return cells.toArray();
  }

  /** Column by column, with nulls first. */
  private static int compare(List<@Nullable Object> a, List<@Nullable Object> b) {
    return Arrays.compare(a.toArray(), b.toArray(), Comparator.nullsFirst(Summary::compareCells));
  }

  private static int compareCells(Object a, Object b) {
    if (a instanceof Long x && b instanceof Long y) {
      return x.compareTo(y);
    }
    return a instanceof Double x && b instanceof Double y
        ? x.compareTo(y)
        : Names.compare(a.toString(), b.toString());
  }

  /** Welford's running sums, which skip NaN. */
  private static final class Moments {
    int count;
    double squares;
    private double sum;
    private double centre;

    void add(double value) {
      if (!Double.isNaN(value)) {
        double gap = value - centre;
        double step = gap / ++count;
        sum += value;
        centre += step;
        squares += gap * (gap - step);
      }
    }

    double mean() {
      return sum / count;
    }
  }
}
