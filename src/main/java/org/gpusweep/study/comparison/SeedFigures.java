package org.gpusweep.study.comparison;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.gpusweep.engine.spec.Figure;

/**
 * The runs of one policy in one setting. Sums go in order of seed, whatever the files' order. Seeds
 * that replay one window are not independent, so they count as one, with their mean.
 */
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

  /** Gathers a value for each run, and gives one for each seed or window. */
  private static final class Samples {
    private final DoubleStream.Builder values = DoubleStream.builder();
    private final Map<Double, DoubleSummaryStatistics> windows = new TreeMap<>();

    void add(Run run, double value) {
      if (Double.isNaN(value)) {
        return;
      }
      if (Double.isNaN(run.window)) {
        values.add(value);
      } else {
        windows.computeIfAbsent(run.window, first -> new DoubleSummaryStatistics()).accept(value);
      }
    }

    DoubleStream build() {
      windows.values().forEach(window -> values.add(window.getAverage()));
      return values.build();
    }
  }

  SeedFigures(List<String> columns) {
    this.columns = columns;
  }

  void add(long seed, double window, ToDoubleFunction<String> value) {
    runs.add(new Run(seed, window, columns.stream().mapToDouble(value).toArray()));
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

  boolean hasWindows() {
    return !runs.isEmpty() && !Double.isNaN(runs.get(0).window);
  }

  LongStream seeds() {
    return inOrder().stream().mapToLong(run -> run.seed);
  }

  /** Each seed's share of a mean. */
  Map<Long, Double> weights() {
    Map<Double, Long> sharing =
        runs.stream().collect(Collectors.groupingBy(run -> run.window, Collectors.counting()));
    int samples = hasWindows() ? sharing.size() : 1;
    Map<Long, Double> weights = new HashMap<>();
    runs.forEach(
        run -> weights.put(run.seed, 1.0 / samples / sharing.getOrDefault(run.window, 1L)));
    return weights;
  }

  double mean(Figure figure) {
    return mean(figure.column());
  }

  /** Over the runs that have the figure; NaN if none has. */
  double mean(String column) {
    int index = columns.indexOf(column);
    Samples samples = new Samples();
    if (index >= 0) {
      inOrder().forEach(run -> samples.add(run, run.figures[index]));
    }
    return samples.build().average().orElse(Double.NaN);
  }

  /** This figure minus the other's, for each seed or window on which both have it. */
  double[] minus(SeedFigures other, Figure figure) {
    int index = columns.indexOf(figure.column());
    int theirIndex = other.columns.indexOf(figure.column());
    if (index < 0 || theirIndex < 0) {
      return new double[0];
    }
    List<Run> theirs = other.inOrder();
    Samples differences = new Samples();
    int next = 0;
    for (Run run : inOrder()) {
      while (next < theirs.size() && theirs.get(next).seed < run.seed) {
        next++;
      }
      if (next < theirs.size() && theirs.get(next).seed == run.seed) {
        differences.add(run, run.figures[index] - theirs.get(next).figures[theirIndex]);
      }
    }
    return differences.build().toArray();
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
