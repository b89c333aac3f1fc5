package org.gpusweep.fragmentation;

import java.util.Arrays;
import org.gpusweep.model.Internal;

/** A set of thresholds that tells, in about constant time, how many of them a value reaches. */
@Internal
public final class Steps {
  private static final int INDEX_BITS = 11;

  /** The distinct thresholds in order, then a sentinel. */
  private final long[] thresholds;

  private final long largest;
  private final int shift;

  /** For each value's high bits, the thresholds that lie below every value with those bits. */
  private final int[] index;

  /** Takes thresholds that are not negative, in any order. */
  public Steps(long[] values) {
    long[] distinct = Arrays.stream(values).sorted().distinct().toArray();
    thresholds = Arrays.copyOf(distinct, distinct.length + 1);
    thresholds[distinct.length] = Long.MAX_VALUE;
    largest = distinct.length == 0 ? 0 : distinct[distinct.length - 1];
    shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(largest) - INDEX_BITS);
    index = new int[(int) (largest >> shift) + 1];
    for (int bucket = 0, count = 0; bucket < index.length; bucket++) {
      while (thresholds[count] < (long) bucket << shift) {
        count++;
      }
      index[bucket] = count;
    }
  }

  public int size() {
    return thresholds.length - 1;
  }

  /** The number of distinct thresholds that are at most the value. */
  public int countAtMost(long value) {
    if (value >= largest) {
      return size();
    }
    int count = index[(int) (Math.max(0, value) >> shift)];
    while (thresholds[count] <= value) {
      count++;
    }
    return count;
  }
}
