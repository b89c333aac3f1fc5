package org.gpusweep.engine.rules.domains;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Remembers a function's values, and forgets them all when they would take too much memory. */
public final class Memo<K, V> {
  private static final long MAX_BYTES = 16L << 20;
  private static final int OVERHEAD_BYTES = 200;

  private final Map<K, V> values = new HashMap<>();
  private final Function<K, V> function;
  private final long maxEntries;

  public Memo(long bytesEach, Function<K, V> function) {
    this.function = function;
    maxEntries = MAX_BYTES / (bytesEach + OVERHEAD_BYTES);
  }

  public V get(K key) {
    V value = values.get(key);
    if (value == null) {
      if (values.size() >= maxEntries) {
        values.clear();
      }
      value = function.apply(key);
      values.put(key, value);
    }
    return value;
  }
}
