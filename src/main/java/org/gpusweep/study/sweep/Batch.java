package org.gpusweep.study.sweep;

import java.io.Serializable;
import java.util.List;
import org.gpusweep.study.results.Staging;
import org.jspecify.annotations.Nullable;

/**
 * One task's work. The task takes the runs in order until its time is up, and hands the rest back.
 * So a batch lasts about as long whether a run takes a millisecond or a minute.
 */
final class Batch implements Serializable {
  private static final long serialVersionUID = 1;

  final List<String> tables;

  /** Indices in the grid. */
  final int[] runs;

  final long budgetMs;

  Batch(List<String> tables, int[] runs, long budgetMs) {
    this.tables = tables;
    this.runs = runs;
    this.budgetMs = budgetMs;
  }

  /**
   * What a task tells the driver: names, and no rows.
   *
   * @param firstError that of the first of {@code failedIds}
   */
  record Report(
      List<Staging.File> files,
      List<String> runIds,
      List<String> failedIds,
      @Nullable String firstError,
      long elapsedMs)
      implements Serializable {

    /** How many of the batch's runs were tried. */
    int taken() {
      return runIds.size() + failedIds.size();
    }
  }
}
