package org.gpusweep.engine.features;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.engine.spec.Column;
import org.jspecify.annotations.Nullable;

/** Measured times, kept whole so that their percentiles are exact. */
public final class Sample {
  private static final int DIGIT_BITS = 10;
  private static final int DIGITS = 1 << DIGIT_BITS;

  /** Zeros are only counted, and most other times take an int. */
  private int zeros;

  private int[] smallMs = new int[16];
  private int small;
  private long[] largeMs = new long[2];
  private int large;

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
    if (valueMs == 0) {
      zeros++;
    } else if (valueMs > 0 && valueMs <= Integer.MAX_VALUE) {
      smallMs = small < smallMs.length ? smallMs : Arrays.copyOf(smallMs, small + small / 2);
      smallMs[small++] = (int) valueMs;
    } else {
      largeMs = large < largeMs.length ? largeMs : Arrays.copyOf(largeMs, large + large / 2);
      largeMs[large++] = valueMs;
    }
  }

  public int size() {
    return zeros + small + large;
  }

  /** Of these samples together; null if they are empty. */
  public static @Nullable Summary summary(List<Sample> parts) {
    long[] ms = new long[parts.stream().mapToInt(Sample::size).sum()];
    if (ms.length == 0) {
      return null;
    }
    int filled = 0;
    for (Sample part : parts) {
      for (int i = 0; i < part.small; i++) {
        ms[filled++] = part.smallMs[i];
      }
      System.arraycopy(part.largeMs, 0, ms, filled, part.large);
      filled += part.large + part.zeros;
    }
    ms = sorted(ms);
    double sum = 0;
    for (long value : ms) {
      sum += value;
    }
    return new Summary(
        sum / filled / 1000, percentileS(ms, 50), percentileS(ms, 95), percentileS(ms, 99));
  }

  /** A radix sort, since times have few bits. It may overwrite the array. */
  private static long[] sorted(long[] ms) {
    long bits = 0;
    for (long value : ms) {
      bits |= value;
    }
    if (bits < 0 || ms.length < DIGITS) {
      Arrays.sort(ms);
      return ms;
    }
    long[] from = ms;
    long[] to = new long[ms.length];
    for (int shift = 0; shift < Long.SIZE && bits >>> shift != 0; shift += DIGIT_BITS) {
      int[] starts = new int[DIGITS + 1];
      for (long value : from) {
        starts[digit(value, shift) + 1]++;
      }
      for (int digit = 0; digit < DIGITS; digit++) {
        starts[digit + 1] += starts[digit];
      }
      for (long value : from) {
        to[starts[digit(value, shift)]++] = value;
      }
      long[] spare = from;
      from = to;
      to = spare;
    }
    return from;
  }

  private static int digit(long value, int shift) {
    return (int) (value >>> shift) & (DIGITS - 1);
  }

  private static double percentileS(long[] sortedMs, int percent) {
    long hundredths = (sortedMs.length - 1L) * percent;
    int below = (int) (hundredths / 100);
    double gap = sortedMs[Math.min(below + 1, sortedMs.length - 1)] - sortedMs[below];
    return (sortedMs[below] + gap * (hundredths % 100) / 100) / 1000;
  }
}
