package org.gpusweep.study.sweep;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.LongAccumulator;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.GridRun;
import org.gpusweep.study.results.FolderWriter;
import org.jspecify.annotations.Nullable;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/**
 * Keeps every core supplied with a batch, and publishes each batch as it ends. A wave is a Spark
 * job, and the next one starts as soon as a core is free, so no core waits for a wave's last task.
 */
final class Dispatcher {
  private static final long TICK_MS = 200;
  private static final long PATIENCE_MS = 30_000;

  private final JavaSparkContext spark;
  private final Grid grid;
  private final Times times;
  private final Set<String> slowPolicies = new HashSet<>();
  private final FolderWriter folder;
  private final Progress progress;
  private final Waves waves;
  private final BatchTask task;
  private final RunningTasks running;
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final long start = System.nanoTime();
  private @Nullable String firstError;
  private int outstanding;

  /**
   * What the user has said about time.
   *
   * @param batchMs how long a batch may last; negative to let it grow with the sweep
   * @param slowMs after which a run is named in a warning
   * @param limitMs after which a run fails; 0 for never
   */
  record Times(long batchMs, long slowMs, long limitMs) {}

  private sealed interface Event {}

  private record Ended(Batch batch, Batch.Report report) implements Event {}

  private record Aborted(Throwable cause) implements Event {}

  Dispatcher(
      JavaSparkContext spark, Grid grid, FolderWriter folder, Times times, Progress progress) {
    this.grid = grid;
    this.times = times;
    this.spark = spark;
    this.folder = folder;
    this.progress = progress;
    waves = new Waves(folder.backlog().groups());
    LongAccumulator tried = spark.sc().longAccumulator();
    LongAccumulator current = spark.sc().longAccumulator();
    SharedGrid shared = new SharedGrid(grid, spark.isLocal());
    task =
        new BatchTask(spark.broadcast(shared), folder.staging(), tried, current, times.limitMs());
    running = new RunningTasks(tried.id(), current.id());
    spark.sc().addSparkListener(running);
  }

  /**
   * Returns once every run has been tried.
   *
   * @return the error of the first run that failed, or null
   */
  @Nullable String run() throws InterruptedException {
    long toCompute = folder.backlog().size();
    long tried = 0;
    boolean warned = false;
    supply();
    while (outstanding > 0) {
      progress.advanced(Math.min(tried + running.tried(), toCompute - 1), toCompute);
      Event event = events.poll(TICK_MS, TimeUnit.MILLISECONDS);
      if (event instanceof Aborted aborted) {
        throw Faults.explain(aborted.cause());
      } else if (event instanceof Ended ended) {
        Batch.Report report = ended.report();
        outstanding--;
        waves.finished(ended.batch(), report);
        supply();
        folder.publish(report.files(), report.runIds(), report.failedIds());
        tried += report.taken();
        firstError = firstError == null ? report.firstError() : firstError;
      } else {
        supply();
      }
      running.olderThan(times.slowMs()).forEach(this::warnOfSlowRun);
      if (!warned && !running.anyStarted() && elapsedMs() > PATIENCE_MS) {
        warned = true;
        progress.warn(
            "no executor has started yet; see that the cluster has cores and memory free");
      }
    }
    progress.advanced(toCompute, toCompute);
    return firstError;
  }

  /** Once for each policy. */
  private void warnOfSlowRun(int index) {
    GridRun run = grid.run(index);
    if (slowPolicies.add("" + run.cell("policy"))) {
      String cells =
          grid.columns().stream()
              .map(Grid.Column::name)
              .filter(column -> run.cell(column) != null)
              .map(column -> column + "=" + run.cell(column))
              .collect(Collectors.joining(", "));
      progress.warn(
          ("run " + run.id() + " (" + cells + ") has not ended after ")
              + (Scalars.plain(times.slowMs() / 1000.0) + " s")
              + (times.limitMs() > 0
                  ? ""
                  : "; if a plugin loops, --run-timeout SECONDS gives such runs up"));
    }
  }

  private void supply() {
    // On a cluster this is the executors' cores, which come and go.
    int cores = spark.defaultParallelism();
    while (outstanding < cores && !waves.isEmpty()) {
      submit(
          waves.next(cores, times.batchMs() < 0 ? Waves.budgetMs(elapsedMs()) : times.batchMs()));
    }
  }

  /** Spark reports one attempt for each task, however many it made. */
  private void submit(List<Batch> wave) {
    List<Object> partitions = IntStream.range(0, wave.size()).mapToObj(i -> (Object) i).toList();
    SimpleFutureAction<BoxedUnit> job =
        spark
            .sc()
            .submitJob(
                spark.parallelize(wave, wave.size()).rdd(),
                task,
                CollectionConverters.asScala(partitions).toSeq(),
                (index, report) -> {
                  events.add(new Ended(wave.get((Integer) index), report));
                  return BoxedUnit.UNIT;
                },
                () -> BoxedUnit.UNIT);
    job.onComplete(
        end -> end.isFailure() && events.add(new Aborted(end.failed().get())),
        ExecutionContext.global());
    outstanding += wave.size();
  }

  private long elapsedMs() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
  }
}
