package org.gpusweep.study.sweep;

import java.io.IOException;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.ParquetRuntimeException;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.LongAccumulator;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.RunException;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.simulation.TimeLimit;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.GridRun;
import org.gpusweep.study.results.BatchWriter;
import org.gpusweep.study.results.Corrections;
import org.gpusweep.study.results.RunRow;
import org.gpusweep.study.results.Staging;
import org.gpusweep.study.results.StorageException;
import org.gpusweep.study.results.Store;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** Runs on an executor: simulates a batch's runs one after another, and stages their rows. */
final class BatchTask extends AbstractFunction1<Iterator<Batch>, Batch.Report>
    implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_ERROR_LENGTH = 2000;

  private final Broadcast<SharedGrid> grid;
  private final Staging staging;
  private final LongAccumulator tried;
  private final LongAccumulator current;
  private final long limitMs;

  /** {@code current} holds the index of the run in hand, plus one. */
  BatchTask(
      Broadcast<SharedGrid> grid,
      Staging staging,
      LongAccumulator tried,
      LongAccumulator current,
      long limitMs) {
    this.current = current;
    this.limitMs = limitMs;
    this.grid = grid;
    this.staging = staging;
    this.tried = tried;
  }

  @Override
  public Batch.Report apply(Iterator<Batch> partition) {
    Batch batch = partition.next();
    try (BatchWriter writer = new BatchWriter(sharedStore(staging), staging, batch.tables)) {
      return run(batch, writer);
    } catch (IOException | ParquetRuntimeException e) {
      throw new StorageException(staging.location(), e);
    } catch (OutOfMemoryError e) {
      // Spark would end the process without a word, even if this were only the cause.
      throw new SweepException(describe(e), null);
    }
  }

  /** The folder's storage, if it is the same that the driver has. */
  private static Store sharedStore(Staging staging) throws IOException {
    Store store = staging.location().open();
    if (!staging.isVisibleIn(store)) {
      throw new InputException(
          "the executors cannot see "
              + staging.location().address()
              + "; --out must be shared storage: a Hadoop URI, or a path mounted on every machine");
    }
    return store;
  }

  private Batch.Report run(Batch batch, BatchWriter writer) throws IOException {
    Grid runs = grid.value().get();
    Registry registry = Registry.load(Thread.currentThread().getContextClassLoader());
    Set<String> keep = Set.copyOf(batch.tables);
    List<String> runIds = new ArrayList<>();
    List<String> failedIds = new ArrayList<>();
    String firstError = null;
    long start = System.nanoTime();
    long elapsedMs = 0;
    for (int i = 0; i < batch.runs.length && (i == 0 || elapsedMs < batch.budgetMs); i++) {
      TaskContext.get().killTaskIfInterrupted();
      GridRun run = runs.run(batch.runs[i]);
      current.reset();
      current.add(batch.runs[i] + 1L);
      RunRow row = simulate(registry, run, keep);
      writer.add(run, row);
      (row.result() == null ? failedIds : runIds).add(run.id());
      firstError = firstError == null && row.result() == null ? row.error() : firstError;
      tried.add(1);
      elapsedMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }
    return new Batch.Report(writer.finish(), runIds, failedIds, firstError, elapsedMs);
  }

  private RunRow simulate(Registry registry, GridRun run, Set<String> keep) {
    Settings settings = run.settings();
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    AtomicLong cpuNanos = new AtomicLong();
    Result result = null;
    String error = "";
    try {
      result =
          new TimeLimit(registry, limitMs)
              .apply(
                  staging.folder() + " " + settings.policy().name(),
                  stopper -> {
                    long start = threads.getCurrentThreadCpuTime();
                    try {
                      return new Simulator(registry).run(settings, keep, stopper);
                    } finally {
                      cpuNanos.set(threads.getCurrentThreadCpuTime() - start);
                    }
                  });
      Corrections.warning(staging.manifest(), settings).ifPresent(result::warn);
    } catch (Throwable e) {
      // A run shares nothing, so whatever it throws, the others are sound.
      error = describe(e);
    }
    double ceilingPct = result == null ? Double.NaN : run.ceilingPct();
    return new RunRow(settings, result, error, cpuNanos.get() / 1e6, ceilingPct);
  }

  private String describe(Throwable fault) {
    if (fault instanceof OutOfMemoryError) {
      boolean local = grid.value().isLocal();
      return Faults.outOfMemory(local)
          + (local ? ", or run fewer at once: --master 'local[1]'" : "");
    }
    boolean worded = fault instanceof InputException || fault instanceof RunException;
    String text = worded ? "" + fault.getMessage() : fault.toString();
    Throwable cause = fault.getCause();
    if (cause != null && !text.contains("" + cause.getMessage())) {
      text += ", caused by " + cause;
    }
    return text.length() > MAX_ERROR_LENGTH ? text.substring(0, MAX_ERROR_LENGTH) + "..." : text;
  }
}
