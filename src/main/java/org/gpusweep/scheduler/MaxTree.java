package org.gpusweep.scheduler;

import java.util.Arrays;

/** An array of ints that finds its first maximum without a scan. */
final class MaxTree {
  /** The value of an entry that takes no part. */
  static final int ABSENT = Integer.MIN_VALUE;

  // Sixteen ints are one cache line.
  private static final int FANOUT_BITS = 4;
  private static final int FANOUT = 1 << FANOUT_BITS;

  /** The entries, then the maximum of each block of the level before, up to a single root. */
  private final int[][] levels;

  private final int[] entries;

  MaxTree(int size) {
    int depth = 2;
    for (int width = size; width > FANOUT; width = blocks(width)) {
      depth++;
    }
    levels = new int[depth][];
    for (int level = 0, width = Math.max(1, size); level < depth; level++, width = blocks(width)) {
      levels[level] = new int[blocks(width) * FANOUT];
      Arrays.fill(levels[level], ABSENT);
    }
    entries = levels[0];
  }

  int get(int index) {
    return entries[index];
  }

  int max() {
    return levels[levels.length - 1][0];
  }

  /** The lowest index that holds the maximum, or -1 if every entry is absent. */
  int firstMax() {
    int max = max();
    if (max == ABSENT) {
      return -1;
    }
    int index = 0;
    for (int level = levels.length - 2; level >= 0; level--) {
      int[] values = levels[level];
      index <<= FANOUT_BITS;
      while (values[index] != max) {
        index++;
      }
    }
    return index;
  }

  void set(int index, int value) {
    int old = entries[index];
    entries[index] = value;
    for (int level = 1; old != value && level < levels.length; level++) {
      index >>= FANOUT_BITS;
      int parent = levels[level][index];
      if (value < parent) {
        if (old < parent) {
          return;
        }
        value = blockMax(levels[level - 1], index);
      }
      old = parent;
      levels[level][index] = value;
    }
  }

  /** Sets an entry without the levels above it. Call {@link #rebuild} after the last one. */
  void load(int index, int value) {
    entries[index] = value;
  }

  void rebuild() {
    for (int level = 1; level < levels.length; level++) {
      int[] below = levels[level - 1];
      for (int block = 0; block < below.length >> FANOUT_BITS; block++) {
        levels[level][block] = blockMax(below, block);
      }
    }
  }

  private static int blockMax(int[] values, int block) {
    int start = block << FANOUT_BITS;
    int max = ABSENT;
    for (int i = 0; i < FANOUT; i++) {
      max = Math.max(max, values[start + i]);
    }
    return max;
  }

  private static int blocks(int width) {
    return (width + FANOUT - 1) >> FANOUT_BITS;
  }
}
