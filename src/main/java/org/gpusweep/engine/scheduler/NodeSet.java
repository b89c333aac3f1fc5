package org.gpusweep.engine.scheduler;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A set of ranks. Unlike {@link java.util.BitSet} it has a fixed size and finds its nth member. */
final class NodeSet {
  private final int nodes;
  private final long[] words;

  NodeSet(int nodes) {
    this.nodes = nodes;
    words = new long[(nodes + 63) >> 6];
  }

  boolean contains(int node) {
    return (words[node >> 6] >>> node & 1) != 0;
  }

  void set(int node, boolean member) {
    words[node >> 6] = (words[node >> 6] & ~(1L << node)) | ((member ? 1L : 0L) << node);
  }

  /** Makes this the set of nodes whose entries are not absent. */
  void setWherePresent(MaxTree entries) {
    for (int i = 0; i < words.length; i++) {
      long word = 0;
      for (int node = i << 6; node < Math.min(nodes, (i + 1) << 6); node++) {
        word |= (entries.get(node) == MaxTree.ABSENT ? 0L : 1L) << node;
      }
      words[i] = word;
    }
  }

  void copyFrom(NodeSet other) {
    System.arraycopy(other.words, 0, words, 0, words.length);
  }

  void retainAll(NodeSet other) {
    for (int i = 0; i < words.length; i++) {
      words[i] &= other.words[i];
    }
  }

  int size() {
    int size = 0;
    for (long word : words) {
      size += Long.bitCount(word);
    }
    return size;
  }

  /** The first member at or after this rank, or -1. */
  int next(int node) {
    int i = node >> 6;
    if (i >= words.length) {
      return -1;
    }
    long word = words[i] & (-1L << node);
    while (word == 0) {
      if (++i == words.length) {
        return -1;
      }
      word = words[i];
    }
    return (i << 6) + Long.numberOfTrailingZeros(word);
  }

  /** The member with this many before it. */
  int nth(int index) {
    int i = 0;
    while (index >= Long.bitCount(words[i])) {
      index -= Long.bitCount(words[i++]);
    }
    long word = words[i];
    for (; index > 0; index--) {
      word &= word - 1;
    }
    return (i << 6) + Long.numberOfTrailingZeros(word);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NodeSet that && Arrays.equals(words, that.words);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(words);
  }
}
