package org.gpusweep.engine.scheduler;

import java.util.Arrays;
import java.util.function.IntToLongFunction;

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

  // The best so far of a search with bonuses.
  private int winner;
  private long winningSum;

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

  void clear() {
    for (int[] level : levels) {
      Arrays.fill(level, ABSENT);
    }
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

  /**
   * The lowest index at which an entry and its bonus add up to most, or -1. Blocks that cannot win
   * are skipped.
   *
   * @param bonus negative for an index that takes no part
   * @param most that any bonus is, but for those that cannot beat the favourite's sum
   * @param favourite an index that takes part, or -1
   */
  int firstMax(IntToLongFunction bonus, long most, int favourite) {
    winner = -1;
    winningSum = Long.MIN_VALUE;
    int top = firstMax();
    if (top >= 0) {
      consider(top, bonus);
      if (favourite >= 0) {
        consider(favourite, bonus);
      }
      if (mayWin(entries[top], top, most)) {
        search(levels.length - 1, 0, bonus, most);
      }
    }
    return winner;
  }

  private void search(int level, int block, IntToLongFunction bonus, long most) {
    int[] below = levels[level - 1];
    int start = block << FANOUT_BITS;
    for (int child = start; child < start + FANOUT; child++) {
      if (mayWin(below[child], child << (FANOUT_BITS * (level - 1)), most)) {
        if (level == 1) {
          consider(child, bonus);
        } else {
          search(level - 1, child, bonus, most);
        }
      }
    }
    levels[level][block] = blockMax(below, block);
  }

  private boolean mayWin(int bound, int firstIndex, long most) {
    return bound != ABSENT && beats(bound + most, firstIndex);
  }

  private boolean beats(long sum, int index) {
    return sum > winningSum || (sum == winningSum && index < winner);
  }

  private void consider(int index, IntToLongFunction bonus) {
    long extra = bonus.applyAsLong(index);
    if (extra >= 0 && beats(entries[index] + extra, index)) {
      winner = index;
      winningSum = entries[index] + extra;
    }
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

  /** Sets an entry alone. If any was raised, call {@link #rebuild} after the last one. */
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
