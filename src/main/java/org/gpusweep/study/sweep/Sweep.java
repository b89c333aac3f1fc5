package org.gpusweep.study.sweep;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.Version;
import org.gpusweep.study.results.FolderWriter;
import org.gpusweep.study.results.Location;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.Sources;
import org.gpusweep.study.results.Tables;
import org.jspecify.annotations.Nullable;

/** Brings a result folder up to date with a job. Spark starts only if there is work to do. */
public final class Sweep {
  private static final String BATCH_SECONDS = "spark.gpusweep.batchSeconds";
  private static final String SLOW_SECONDS = "spark.gpusweep.slowSeconds";

  private final SparkOptions options;
  private final long runLimitMs;
  private final Progress progress;
  private @Nullable LazyContext shared;

  /**
   * What a sweep did.
   *
   * @param computed the runs that the folder lacked, in whole or in part
   * @param firstError that of a run which failed
   */
  public record Done(Manifest.Outcome outcome, int computed, @Nullable String firstError) {}

  /** A run that lasts longer than {@code runLimitMs} fails, unless that is 0. */
  public Sweep(SparkOptions options, long runLimitMs, Progress progress) {
    this.runLimitMs = runLimitMs;
    this.options = options;
    this.progress = progress;
  }

  /**
   * Computes what the folder lacks.
   *
   * @param conclusion called at the end, while a driver that waits for the folder still waits
   */
  public Done run(
      Grid grid, Location location, boolean overwrite, Sources sources, Consumer<Done> conclusion) {
    var times =
        new Dispatcher.Times(millis(BATCH_SECONDS, -1), millis(SLOW_SECONDS, 60_000), runLimitMs);
    var request =
        new FolderWriter.Request(grid, overwrite, Version.current(), progress::warn, sources);
    try (LazyContext own = new LazyContext(options, "gpusweep " + location)) {
      LazyContext spark = shared != null ? shared : own;
      // A mistyped master must not cost the old results, and YARN fails a driver without Spark.
      if (overwrite || options.isClusterMode()) {
        spark.get();
      }
      try (FolderWriter folder = FolderWriter.open(location, request)) {
        Done done = complete(spark, grid, folder, times);
        conclusion.accept(done);
        return done;
      }
    }
  }

  /** Has all the sweeps of some work use one Spark context. */
  public <T> T inOneContext(String name, Supplier<T> work) {
    try (LazyContext spark = new LazyContext(options, name)) {
      shared = spark;
      return work.get();
    } finally {
      shared = null;
    }
  }

  private Done complete(LazyContext spark, Grid grid, FolderWriter folder, Dispatcher.Times times) {
    try {
      boolean upToDate = !folder.files(Tables.SUMMARY).isEmpty();
      String firstError = upToDate ? null : compute(spark, grid, folder, times);
      return new Done(folder.finish(), folder.backlog().size(), firstError);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw stop(spark, folder, e);
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      throw stop(spark, folder, e);
    }
  }

  private static RuntimeException stop(LazyContext spark, FolderWriter folder, Throwable cause) {
    // Tasks end first, so that none writes while the staged files are cleared away.
    spark.close();
    RuntimeException fault = Faults.explain(cause);
    folder.stop(fault);
    folder.checkTurn();
    return fault;
  }

  private @Nullable String compute(
      LazyContext spark, Grid grid, FolderWriter folder, Dispatcher.Times times)
      throws InterruptedException {
    String firstError = null;
    if (folder.backlog().size() > 0) {
      // Spark's start leaves a core idle.
      grid.solveCeilingsAhead();
      firstError = new Dispatcher(spark.get(), grid, folder, times, progress).run();
    }
    folder.publish(List.of(Summary.stage(folder.staging())), List.of(), List.of());
    return firstError;
  }

  private long millis(String key, long byDefault) {
    String seconds = options.get(key, "");
    if (!seconds.matches("([0-9]{1,9}(\\.[0-9]+)?)?")) {
      throw new InputException(key + ": expected seconds, not '" + seconds + "'");
    }
    return seconds.isEmpty() ? byDefault : Math.round(1000 * Double.parseDouble(seconds));
  }

  private static final class LazyContext implements AutoCloseable {
    private final SparkOptions options;
    private final String name;
    private @Nullable JavaSparkContext context;

    LazyContext(SparkOptions options, String name) {
      this.options = options;
      this.name = name;
    }

    JavaSparkContext get() {
      if (context == null) {
        context = Contexts.start(options, name);
      }
      return context;
    }

    @Override
    public void close() {
      if (context != null) {
        context.close();
        context = null;
      }
    }
  }
}
