package org.gpusweep.engine.core;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Items by time, and at one time in their own order. It is a heap with four children to a parent,
 * whose times lie side by side, so that it seldom has to look at an item.
 */
final class TimeHeap<T extends Comparable<T>> {
  private long[] times = new long[16];
  private @Nullable Object[] items = new Object[times.length];
  private int size;

  int size() {
    return size;
  }

  /** Of a heap that is not empty. */
  long firstMs() {
    return times[0];
  }

  T first() {
    return item(0);
  }

  void add(long timeMs, T item) {
    if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size);
      items = Arrays.copyOf(items, 2 * size);
    }
    rise(size++, timeMs, item);
  }

  /** The gap sinks to the bottom, where the last item fills it. */
  T removeFirst() {
    T first = first();
    int gap = 0;
    for (int child = 1; child < size; child = 4 * gap + 1) {
      int least = child;
      for (int other = child + 1; other < Math.min(size, child + 4); other++) {
        least = isBefore(other, least) ? other : least;
      }
      move(least, gap);
      gap = least;
    }
    if (gap < --size) {
      rise(gap, times[size], item(size));
    }
    items[size] = null;
    return first;
  }

  void removeIf(Predicate<T> isOver) {
    int before = size;
    size = 0;
    for (int i = 0; i < before; i++) {
      if (!isOver.test(item(i))) {
        rise(size++, times[i], item(i));
      }
    }
    Arrays.fill(items, size, before, null);
  }

  private void rise(int from, long timeMs, T item) {
    int gap = from;
    for (int parent = (gap - 1) / 4; gap > 0; parent = (gap - 1) / 4) {
      if (times[parent] == timeMs ? item(parent).compareTo(item) < 0 : times[parent] < timeMs) {
        break;
      }
      move(parent, gap);
      gap = parent;
    }
    times[gap] = timeMs;
    items[gap] = item;
  }

  private boolean isBefore(int one, int other) {
    return times[one] == times[other]
        ? item(one).compareTo(item(other)) < 0
        : times[one] < times[other];
  }

  private void move(int from, int to) {
    times[to] = times[from];
    items[to] = items[from];
  }

  @SuppressWarnings("unchecked") // Only add fills the array.
  private T item(int index) {
    return (T) Objects.requireNonNull(items[index]);
  }
}
