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
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.lang3.stream.Streams;
import org.apache.parquet.ParquetRuntimeException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Field;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.comparison.Intervals;
import org.gpusweep.study.results.Manifest;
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

  Summary(JavaSparkContext spark, SparkSession session, Staging staging) {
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
    JavaRDD<Row> runs = spark.parallelize(List.of(0), 1).flatMap(one -> scan(staging, read));
    Dataset<Row> rows =
        tuned(session)
            .createDataFrame(runs, SparkTypes.schema(read))
            .coalesce(1)
            .sortWithinPartitions(order);
    staged =
        (windows ? byWindow(rows, keys, measures) : rows)
            .groupBy(columns(keys))
            .agg(
                (windows ? sum(col("tried")) : count(col(Manifest.SEED))).as("tried"),
                totals.toArray(Column[]::new))
            .select(outputs.toArray(Column[]::new))
            .toJavaRDD()
            .mapPartitions(all -> List.of(write(all, staging, written)).iterator());
  }

  /** Seeds that replay one window are not independent, so they become one row, with their means. */
  private static Dataset<Row> byWindow(Dataset<Row> runs, List<Field> keys, List<Field> measures) {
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
  private static SparkSession tuned(SparkSession session) {
    session.conf().set("spark.sql.adaptive.enabled", false);
    session.conf().set("spark.sql.codegen.wholeStage", false);
    session.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    // A hash table that spills would split a sum at a point that depends on the memory.
    session.conf().set("spark.sql.execution.replaceHashWithSortAgg", true);
    session.conf().set("spark.sql.constraintPropagation.enabled", false);
    return session;
  }

  private static Column[] columns(List<Field> fields) {
    return fields.stream()
        .map(field -> col("`" + field.name().replace("`", "``") + "`"))
        .toArray(Column[]::new);
  }

  private static Iterator<Row> scan(Staging staging, List<Field> fields) throws IOException {
    List<String> names = fields.stream().map(Field::name).toList();
    var rows = staging.published(BatchTask.sharedStore(staging)).rows(Table.RUNS, names);
    return Streams.of(rows)
        .map(row -> RowFactory.create(names.stream().map(row::get).toArray()))
        .iterator();
  }

  private static Staging.File write(Iterator<Row> rows, Staging staging, List<Field> fields) {
    String path = staging.newPath(Tables.SUMMARY);
    try {
      RowWriter writer = new RowWriter(BatchTask.sharedStore(staging).create(path), fields);
      try (writer) {
        @Nullable Object[] cells = new Object[fields.size()];
        while (rows.hasNext()) {
          Row row = rows.next();
          Arrays.setAll(cells, row::get);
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
