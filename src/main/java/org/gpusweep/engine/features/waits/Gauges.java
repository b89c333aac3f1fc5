package org.gpusweep.engine.features.waits;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.gpusweep.engine.core.Census;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.spec.Time;
import org.gpusweep.model.PodShape;

/**
 * The levels that a run is described by, integrated over the measured time and for the timeline.
 */
final class Gauges implements Listener {
  private static final int WAITING = 0;
  private static final int STARTING = 1;
  private static final int RUNNING = 2;
  private static final int IDLE = 3;
  private static final int GPU = 4;
  private static final int FRAGMENTED = 5;
  private static final int CPU = 6;
  private static final int STARTING_GPU = 7;
  private static final int IDLE_GPU = 8;
  private static final int NODES = 9;
  private static final int GPU_CAPACITY = 10;
  private static final int CPU_CAPACITY = 11;
  private static final int LEVELS = 12;

  private static final int AIMED_ROWS = 200;
  private static final int MAX_DERIVED_ROWS = 2000;
  static final int MAX_ROWS = 100_000;
  private static final long[] ROUND_S = {
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400
  };

  private final LiveCluster cluster;
  private final Census census;

  private final double[] levels = new double[LEVELS];
  private final double[] measured = new double[LEVELS];
  private final int maxRows;
  private List<double[]> rows = new ArrayList<>();
  private long intervalMs;
  private long nowMs;
  private long measuredFromMs;
  private long measuredMs;

  /** With an interval of 0, one is derived from the expected length of the run. */
  Gauges(Run run, long intervalMs, double expectedSpanMs) {
    cluster = run.cluster();
    census = run.census();
    this.intervalMs = intervalMs > 0 ? intervalMs : roundInterval(expectedSpanMs / AIMED_ROWS);
    maxRows = intervalMs > 0 ? MAX_ROWS : MAX_DERIVED_ROWS;
  }

  long intervalMs() {
    return intervalMs;
  }

  @Override
  public void elapsing(long timeMs, boolean measuring) {
    readLevels();
    if (measuring) {
      measuredFromMs = measuredMs == 0 ? nowMs : measuredFromMs;
      measuredMs += timeMs - nowMs;
      accrue(measured, timeMs - nowMs);
    }
    while (timeMs > intervalMs * (double) maxRows) {
      halveRows();
    }
    while (nowMs < timeMs) {
      if (nowMs == rows.size() * intervalMs) {
        rows.add(new double[LEVELS]);
      }
      long untilMs = Math.min(timeMs, rows.size() * intervalMs);
      accrue(rows.get(rows.size() - 1), untilMs - nowMs);
      nowMs = untilMs;
    }
  }

  /** The means over the measured time; if that has no length, the last levels. */
  QueuedResult.Interval means() {
    return measuredMs == 0
        ? interval(nowMs, 0, levels)
        : interval(measuredFromMs, measuredMs, measured);
  }

  /** The last row ends with the run. A run that took no time has one row of no length. */
  List<QueuedResult.Interval> timeline() {
    List<QueuedResult.Interval> timeline = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      long startMs = row * intervalMs;
      timeline.add(interval(startMs, Math.min(intervalMs, nowMs - startMs), rows.get(row)));
    }
    return timeline.isEmpty() ? List.of(means()) : timeline;
  }

  private void readLevels() {
    levels[WAITING] = census.waiting();
    levels[STARTING] = census.starting();
    levels[RUNNING] = census.running();
    levels[IDLE] = census.idle();
    levels[STARTING_GPU] = census.startingMilli();
    levels[IDLE_GPU] = census.idleMilli();
    levels[CPU] = cluster.cpuAllocatedMilli();
    levels[GPU] = cluster.allocatedMilli();
    levels[FRAGMENTED] = cluster.fragmentedMilli();
    levels[NODES] = cluster.paidNodes();
    levels[GPU_CAPACITY] = cluster.capacityMilli();
    levels[CPU_CAPACITY] = cluster.cpuCapacityMilli();
  }

  private void accrue(double[] sums, long forMs) {
    for (int level = 0; level < LEVELS; level++) {
      sums[level] += levels[level] * forMs;
    }
  }

  private void halveRows() {
    List<double[]> merged = new ArrayList<>();
    for (int row = 0; row < rows.size(); row += 2) {
      double[] sums = rows.get(row);
      for (int level = 0; level < LEVELS && row + 1 < rows.size(); level++) {
        sums[level] += rows.get(row + 1)[level];
      }
      merged.add(sums);
    }
    rows = merged;
    intervalMs *= 2;
  }

  private QueuedResult.Interval interval(long startMs, long lengthMs, double[] sums) {
    double ms = Math.max(1, lengthMs);
    // The mean of a constant could be off in its last bit.
    IntToDoubleFunction size =
        level -> cluster.presence().isElastic() ? sums[level] / ms : levels[level];
    return new QueuedResult.Interval(
        startMs / 1000.0,
        lengthMs / 1000.0,
        sums[WAITING] / ms,
        sums[STARTING] / ms,
        sums[RUNNING] / ms,
        sums[IDLE] / ms,
        percent(sums[GPU] / ms, size.applyAsDouble(GPU_CAPACITY)),
        percent(sums[FRAGMENTED] / ms, size.applyAsDouble(GPU_CAPACITY)),
        percent(sums[CPU] / ms, size.applyAsDouble(CPU_CAPACITY)),
        sums[STARTING_GPU] / ms / PodShape.WHOLE_GPU,
        sums[IDLE_GPU] / ms / PodShape.WHOLE_GPU,
        size.applyAsDouble(NODES));
  }

  private static double percent(double part, double whole) {
    return whole == 0 ? 0 : 100 * part / whole;
  }

  private static long roundInterval(double atLeastMs) {
    for (long seconds : ROUND_S) {
      if (seconds * 1000.0 >= atLeastMs) {
        return seconds * 1000;
      }
    }
    return (long) Math.ceil(Math.min(atLeastMs, Time.MAX_MS) / 86_400_000) * 86_400_000;
  }
}
