package org.gpusweep.engine.features;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.engine.spec.Column;
import org.jspecify.annotations.Nullable;

/** Measured times, kept whole so that their percentiles are exact. */
public final class Sample {
  private long[] ms = new long[16];
  private int size;

  /** Seconds. Percentiles are interpolated between the two nearest values. */
  public record Summary(double meanS, double medianS, double p95S, double p99S) {
    /** The four columns whose names start with this one. */
    public static List<Column<Summary>> columns(String name) {
      return List.of(
          Column.number(name + "_mean_s", Summary::meanS),
          Column.number(name + "_median_s", Summary::medianS),
          Column.number(name + "_p95_s", Summary::p95S),
          Column.number(name + "_p99_s", Summary::p99S));
    }
  }

  public void add(long valueMs) {
    if (size == ms.length) {
      ms = Arrays.copyOf(ms, size + size / 2);
    }
    ms[size++] = valueMs;
  }

  public int size() {
    return size;
  }

  /** Of these samples together; null if they are empty. */
  public static @Nullable Summary summary(List<Sample> parts) {
    long[] ms = new long[parts.stream().mapToInt(part -> part.size).sum()];
    int filled = 0;
    for (Sample part : parts) {
      // Sorted parts make the sort of their union a merge.
      Arrays.sort(part.ms, 0, part.size);
      System.arraycopy(part.ms, 0, ms, filled, part.size);
      filled += part.size;
    }
    if (filled == 0) {
      return null;
    }
    Arrays.sort(ms);
    double sum = 0;
    for (long value : ms) {
      sum += value;
    }
    return new Summary(
        sum / filled / 1000, percentileS(ms, 50), percentileS(ms, 95), percentileS(ms, 99));
  }

  private static double percentileS(long[] sortedMs, int percent) {
    long hundredths = (sortedMs.length - 1L) * percent;
    int below = (int) (hundredths / 100);
    double gap = sortedMs[Math.min(below + 1, sortedMs.length - 1)] - sortedMs[below];
    return (sortedMs[below] + gap * (hundredths % 100) / 100) / 1000;
  }
}
