package org.gpusweep.engine.scheduler;

import java.util.Arrays;

/** An array of ints that finds its first maximum without a scan. */
final class MaxTree {
  /** The value of an entry that takes no part. */
  static final int ABSENT = Integer.MIN_VALUE;

  // Sixteen ints are one cache line.
  private static final int FANOUT_BITS = 4;
  private static final int FANOUT = 1 << FANOUT_BITS;

  /**
   * The entries, then an upper bound for each block of the level before, up to a single root. A
   * bound is lowered only when a search trips over it, so most changes touch no block.
   */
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
    int index = firstMax();
    return index < 0 ? ABSENT : entries[index];
  }

  /** The lowest index that holds the maximum, or -1 if every entry is absent. */
  int firstMax() {
    int root = levels.length - 1;
    int level = root;
    int index = 0;
    while (level > 0 && levels[root][0] != ABSENT) {
      int child = firstInBlock(levels[level - 1], index, levels[root][0]);
      if (child >= 0) {
        level--;
        index = child;
      } else {
        // No child reaches the bound: tighten it, and look again from the level above.
        levels[level][index] = blockMax(levels[level - 1], index);
        level = Math.min(root, level + 1);
        index >>= FANOUT_BITS;
      }
    }
    return level == 0 ? index : -1;
  }

  void set(int index, int value) {
    entries[index] = value;
    for (int level = 1; level < levels.length; level++) {
      index >>= FANOUT_BITS;
      if (value <= levels[level][index]) {
        return;
      }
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

  private static int firstInBlock(int[] values, int block, int value) {
    int start = block << FANOUT_BITS;
    for (int i = start; i < start + FANOUT; i++) {
      if (values[i] == value) {
        return i;
      }
    }
    return -1;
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
