package org.gpusweep.study.sweep;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.gpusweep.model.InputException;
import org.gpusweep.study.results.Location;
import org.gpusweep.study.results.ResultFolder;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Spark SQL over a result folder, each table a view that cannot be written to. */
public final class Query {
  private Query() {}

  /** Takes an answer as it streams in. */
  public interface Sink {
    /** Called once, first. */
    void columns(List<String> names);

    /**
     * A cell is null, a Number, a Boolean, a String, or a List or a Map of such. False ends the
     * query.
     */
    boolean row(List<@Nullable Object> cells);
  }

  /** A query that Spark refuses, or that fails, is bad input. */
  public static void run(SparkOptions options, ResultFolder folder, String sql, Sink sink) {
    List<String> tables = folder.tables();
    try (JavaSparkContext spark = Contexts.start(options, "gpusweep sql")) {
      SparkSession session = Contexts.session();
      session.conf().set("spark.sql.datetime.java8API.enabled", true);
      session.conf().set("spark.sql.variable.substitute", false);
      if (options.isLocal() && !spark.getConf().contains("spark.sql.shuffle.partitions")) {
        session.conf().set("spark.sql.shuffle.partitions", spark.defaultParallelism());
      }
      tables.forEach(table -> view(session, folder, table));
      Dataset<Row> answer = session.sql(sql);
      Printer printer = new Printer(List.of(answer.columns()), sink);
      if (spark.isLocal()) {
        stream(spark, answer.javaRDD(), printer);
      } else {
        printer.take(answer.toLocalIterator());
      }
      printer.start();
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      throw e instanceof SparkThrowable fault ? refusal(e, fault, tables) : Faults.explain(e);
    }
  }

  /** Tasks in this process print as they compute, one partition after another. */
  private static void stream(JavaSparkContext spark, JavaRDD<Row> rows, Printer printer) {
    Broadcast<InProcess> shared = spark.broadcast(new InProcess(printer));
    JavaRDD<Boolean> printed =
        rows.mapPartitions(
            part -> {
              if (TaskContext.get().attemptNumber() > 0) {
                throw new SweepException(
                    "a task of the query failed, and a retry would repeat rows", null);
              }
              return List.of(requireNonNull(shared.value().printer.get()).take(part)).iterator();
            });
    boolean more = true;
    for (int i = 0; more && i < printed.getNumPartitions(); i++) {
      more = printed.collectPartitions(new int[] {i})[0].get(0);
    }
  }

  /** In local mode, tasks get the very object that was broadcast. */
  private static final class InProcess implements Serializable {
    private static final long serialVersionUID = 1;
    final transient WeakReference<Printer> printer;

    InProcess(Printer printer) {
      this.printer = new WeakReference<>(printer);
    }
  }

  /** Holds the header back, so that a query which fails at once prints nothing. */
  private static final class Printer {
    private final List<String> columns;
    private final Sink sink;
    private boolean started;

    Printer(List<String> columns, Sink sink) {
      this.columns = columns;
      this.sink = sink;
    }

    synchronized void start() {
      if (!started) {
        started = true;
        sink.columns(columns);
      }
    }

    /** False if no more is wanted. */
    synchronized boolean take(Iterator<Row> rows) {
      boolean more = true;
      while (more && rows.hasNext()) {
        Row row = rows.next();
        start();
        more = sink.row(cells(row));
      }
      return more;
    }
  }

  private static void view(SparkSession session, ResultFolder folder, String table) {
    Location location = folder.location();
    session
        .read()
        // Naming the columns spares Spark a job to look them up.
        .schema(SparkTypes.schema(folder.fields(table)))
        // A folder may have brackets or a star in its name.
        .option("__globPaths__", false)
        .option("pathGlobFilter", "part-*.parquet")
        .parquet((location.isLocal() ? "file:" : "") + location.address() + "/" + table)
        // INSERT would write through a view of the bare files.
        .select("*")
        .createOrReplaceTempView(table);
  }

  private static InputException refusal(Exception e, SparkThrowable fault, List<String> tables) {
    if ("TABLE_OR_VIEW_NOT_FOUND".equals(fault.getCondition())) {
      return new InputException(
          "query: there is no table "
              + fault.getMessageParameters().get("relationName")
              + "; this folder has "
              + (tables.isEmpty() ? "none yet" : String.join(", ", tables)),
          e);
    }
    return new InputException(
        "query: "
            + Faults.firstLine(e)
                .replaceFirst("^\\[[A-Z_.0-9]+] ", "")
                .replaceFirst(" SQLSTATE: \\w+", "")
                .replaceFirst(";$", ""),
        e);
  }

  private static List<@Nullable Object> cells(Row row) {
    List<@Nullable Object> cells = new ArrayList<>();
    for (int i = 0; i < row.size(); i++) {
      cells.add(plain(row.get(i)));
    }
    return cells;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) {
      return value;
    }
    if (value instanceof scala.collection.Seq<?> elements) {
      return CollectionConverters.asJava(elements).stream().map(Query::plain).toList();
    }
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    if (value instanceof scala.collection.Map<?, ?> map) {
      CollectionConverters.asJava(map).forEach((k, v) -> members.put("" + plain(k), plain(v)));
      return members;
    }
    if (value instanceof Row struct) {
      for (int i = 0; i < struct.size(); i++) {
        members.put(struct.schema().fieldNames()[i], plain(struct.get(i)));
      }
      return members;
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
  }
}
