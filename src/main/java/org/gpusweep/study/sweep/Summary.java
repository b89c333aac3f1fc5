package org.gpusweep.study.sweep;

import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.stddev_samp;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.ParquetRuntimeException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Field;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.comparison.Intervals;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.Row;
import org.gpusweep.study.results.RowWriter;
import org.gpusweep.study.results.Staging;
import org.gpusweep.study.results.StorageException;
import org.gpusweep.study.results.Tables;
import org.jspecify.annotations.Nullable;

/**
 * The {@code summary} table, by Spark SQL. Sums of doubles depend on their order, so one task adds
 * each setting's runs up in the order of their seeds: the digits are the same for any file layout.
 * The query reads {@code runs} only when it is executed, so it can be planned while tasks still
 * run.
 */
final class Summary {
  private static final String WINDOW = "window_start_s";

  private final JavaRDD<Staging.File> staged;

  Summary(JavaSparkContext spark, Staging staging) {
    List<Field> keys =
        staging.manifest().keys().stream()
            .filter(key -> !key.name().equals(Manifest.SEED))
            .map(Manifest.Key::field)
            .toList();
    List<Field> measures = Tables.summarised(staging.manifest());
    List<Field> read = new ArrayList<>(keys);
    read.add(new Field(Manifest.SEED, ColumnType.WHOLE));
    Column[] order = columns(read);
    read.add(new Field("error", ColumnType.TEXT));
    read.addAll(measures);
    boolean windows =
        keys.stream().anyMatch(key -> key.name().equals("window"))
            || staging.manifest().fixedSettings().containsKey("window");
    if (windows) {
      read.add(new Field(WINDOW, ColumnType.NUMBER));
    }
    List<Column> totals =
        new ArrayList<>(List.of((windows ? sum(col("failed")) : count(col("error"))).as("failed")));
    List<Field> written = new ArrayList<>(keys);
    written.add(new Field("count", ColumnType.WHOLE));
    written.add(new Field("failed", ColumnType.WHOLE));
    List<Column> outputs = new ArrayList<>(List.of(columns(keys)));
    outputs.addAll(List.of(col("tried").minus(col("failed")), col("failed")));
    UserDefinedFunction margin = udf(new Margin(), DataTypes.DoubleType);
    for (Field measure : measures) {
      String name = measure.name();
      totals.add(avg(col(name)).as(name + "_mean"));
      totals.add(stddev_samp(col(name)).as(name + "_sd"));
      totals.add(count(col(name)).as(name + "_n"));
      Column mean = col(name + "_mean");
      Column half = col(name + "_sd").multiply(margin.apply(col(name + "_n")));
      outputs.addAll(List.of(mean, col(name + "_sd"), mean.minus(half), mean.plus(half)));
      for (String statistic : List.of("_mean", "_sd", "_ci95_low", "_ci95_high")) {
        written.add(new Field(name + statistic, ColumnType.NUMBER));
      }
    }
    JavaRDD<InternalRow> runs =
        spark.parallelize(List.of(0), 1).flatMap(one -> scan(staging, read));
    Dataset<org.apache.spark.sql.Row> rows =
        session(spark)
            .internalCreateDataFrame(runs.rdd(), SparkTypes.schema(read), false)
            .coalesce(1)
            .sortWithinPartitions(order);
    staged =
        (windows ? byWindow(rows, keys, measures) : rows)
            .groupBy(columns(keys))
            .agg(
                (windows ? sum(col("tried")) : count(col(Manifest.SEED))).as("tried"),
                totals.toArray(Column[]::new))
            .select(outputs.toArray(Column[]::new))
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .mapPartitions(all -> List.of(write(all, staging, written)).iterator());
  }

  /** Seeds that replay one window are not independent, so they become one row, with their means. */
  private static Dataset<org.apache.spark.sql.Row> byWindow(
      Dataset<org.apache.spark.sql.Row> runs, List<Field> keys, List<Field> measures) {
    List<Column> groups = new ArrayList<>(List.of(columns(keys)));
    groups.add(col(WINDOW));
    groups.add(when(col(WINDOW).isNull(), col(Manifest.SEED)).as("alone"));
    List<Column> means = new ArrayList<>(List.of(count(col("error")).as("failed")));
    measures.forEach(measure -> means.add(avg(col(measure.name())).as(measure.name())));
    return runs.groupBy(groups.toArray(Column[]::new))
        .agg(count(col(Manifest.SEED)).as("tried"), means.toArray(Column[]::new));
  }

  /** Reads {@code runs} as it now stands, and stages the table. */
  List<Staging.File> compute() {
    return staged.collect();
  }

  /** For a query this small, generating code and adapting the plan cost more than they save. */
  private static SparkSession session(JavaSparkContext spark) {
    SparkSession session = new SparkSession(spark.sc());
    session.conf().set("spark.sql.adaptive.enabled", false);
    session.conf().set("spark.sql.codegen.wholeStage", false);
    session.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    // A hash table that spills would split a sum at a point that depends on the memory.
    session.conf().set("spark.sql.execution.replaceHashWithSortAgg", true);
    session.conf().set("spark.sql.constraintPropagation.enabled", false);
    SparkSession.setActiveSession(session);
    return session;
  }

  private static Column[] columns(List<Field> fields) {
    return fields.stream()
        .map(field -> col("`" + field.name().replace("`", "``") + "`"))
        .toArray(Column[]::new);
  }

  private static Iterator<InternalRow> scan(Staging staging, List<Field> fields)
      throws IOException {
    List<String> names = fields.stream().map(Field::name).toList();
    Iterator<Row> rows = staging.published(BatchTask.sharedStore(staging)).rows(Table.RUNS, names);
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public InternalRow next() {
        Row row = rows.next();
        @Nullable Object[] cells = new Object[names.size()];
        for (int i = 0; i < cells.length; i++) {
          Object cell = row.get(names.get(i));
          cells[i] = cell instanceof String text ? UTF8String.fromString(text) : cell;
        }
        return new GenericInternalRow(cells);
      }
    };
  }

  private static Staging.File write(
      Iterator<InternalRow> rows, Staging staging, List<Field> fields) {
    String path = staging.newPath(Tables.SUMMARY);
    try {
      RowWriter writer = new RowWriter(BatchTask.sharedStore(staging).create(path), fields);
      try (writer) {
        @Nullable Object[] cells = new Object[fields.size()];
        while (rows.hasNext()) {
          InternalRow row = rows.next();
          for (int i = 0; i < cells.length; i++) {
            Object cell = row.isNullAt(i) ? null : row.get(i, SparkTypes.typeOf(fields.get(i)));
            cells[i] = cell instanceof UTF8String text ? text.toString() : cell;
          }
          writer.write(cells);
        }
      }
      return new Staging.File(Tables.SUMMARY, path, writer.bytes(), false);
    } catch (IOException | ParquetRuntimeException e) {
      throw new StorageException(staging.location(), e);
    }
  }

  /** Half the width of the 95% t interval of a mean of so many values, in standard deviations. */
  private static final class Margin implements UDF1<Long, Double> {
    private static final long serialVersionUID = 1;

    private final Intervals intervals = new Intervals();

    @Override
    public Double call(Long count) {
      return count < 2
          ? Double.NaN
          : intervals.quantile(count.intValue()) / Math.sqrt(count.doubleValue());
    }
  }
}
