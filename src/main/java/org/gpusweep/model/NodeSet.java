package org.gpusweep.model;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A set of ranks. Unlike {@link java.util.BitSet} it has a fixed size and finds its nth member. */
@Internal
public final class NodeSet {
  private final long[] words;

  public NodeSet(int nodes) {
    words = new long[(nodes + 63) >> 6];
  }

  public boolean contains(int node) {
    return (words[node >> 6] >>> node & 1) != 0;
  }

  public void set(int node, boolean member) {
    words[node >> 6] = (words[node >> 6] & ~(1L << node)) | ((member ? 1L : 0L) << node);
  }

  /** How many members are among these bits, which stand for the 64 ranks of that word. */
  public int countOf(int word, long bits) {
    return Long.bitCount(words[word] & bits);
  }

  public void remove(int word, long bits) {
    words[word] &= ~bits;
  }

  public void copyFrom(NodeSet other) {
    System.arraycopy(other.words, 0, words, 0, words.length);
  }

  public NodeSet and(NodeSet other) {
    NodeSet both = new NodeSet(words.length << 6);
    for (int i = 0; i < words.length; i++) {
      both.words[i] = words[i] & other.words[i];
    }
    return both;
  }

  public int size() {
    int size = 0;
    for (long word : words) {
      size += Long.bitCount(word);
    }
    return size;
  }

  /** The first member at or after this rank, or -1. */
  public int next(int node) {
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
  public int nth(int index) {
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
