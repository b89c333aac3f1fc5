package org.gpusweep.study.comparison;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.Row;

/** The runs of one policy in one setting. Sums go in order of seed, whatever the files' order. */
final class SeedFigures {
  static final String WINDOW = "window_start_s";

  private final List<Run> runs = new ArrayList<>(1);
  private final List<String> columns;
  private boolean sorted = true;
  private int failed;

  /** A run's figures, one for each column, NaN where it has none. */
  private static final class Run {
    final long seed;

    /** NaN unless it replayed a window of a trace. */
    final double window;

    final double[] figures;

    Run(long seed, double window, double[] figures) {
      this.window = window;
      this.seed = seed;
      this.figures = figures;
    }
  }

  SeedFigures(List<String> columns) {
    this.columns = columns;
  }

  void add(Row row) {
    double[] figures = new double[columns.size()];
    Arrays.setAll(figures, i -> row.number(columns.get(i)));
    runs.add(new Run(row.whole(Manifest.SEED), row.number(WINDOW), figures));
    sorted = false;
  }

  void addFailure() {
    failed++;
  }

  /** The runs that succeeded. */
  int count() {
    return runs.size();
  }

  int failed() {
    return failed;
  }

  LongStream seeds() {
    return inOrder().stream().mapToLong(run -> run.seed);
  }

  /** Over the runs that have the figure; NaN if none has. */
  double mean(Figure figure) {
    int index = columns.indexOf(figure.column());
    return inOrder().stream()
        .mapToDouble(run -> run.figures[index])
        .filter(value -> !Double.isNaN(value))
        .average()
        .orElse(Double.NaN);
  }

  /**
   * This figure minus the other's, for each seed on which both have it. Seeds that replay one
   * window are not independent, so they count as one, with their mean.
   */
  double[] minus(SeedFigures other, Figure figure) {
    int index = columns.indexOf(figure.column());
    List<Run> theirs = other.inOrder();
    DoubleStream.Builder differences = DoubleStream.builder();
    Map<Double, DoubleSummaryStatistics> windows = new TreeMap<>();
    int next = 0;
    for (Run run : inOrder()) {
      while (next < theirs.size() && theirs.get(next).seed < run.seed) {
        next++;
      }
      if (next < theirs.size() && theirs.get(next).seed == run.seed) {
        double difference = run.figures[index] - theirs.get(next).figures[index];
        if (Double.isNaN(run.window)) {
          differences.add(difference);
        } else {
          windows
              .computeIfAbsent(run.window, first -> new DoubleSummaryStatistics())
              .accept(difference);
        }
      }
    }
    windows.values().forEach(window -> differences.add(window.getAverage()));
    return differences.build().filter(value -> !Double.isNaN(value)).toArray();
  }

  /** Whether all its runs have one value of the figure. */
  boolean isConstant(Figure figure) {
    int index = columns.indexOf(figure.column());
    return runs.stream().allMatch(run -> run.figures[index] == runs.get(0).figures[index]);
  }

  private List<Run> inOrder() {
    if (!sorted) {
      runs.sort(Comparator.comparingLong(run -> run.seed));
      sorted = true;
    }
    return runs;
  }
}
