package org.gpusweep.input.text;

import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a mapping in the order written, which only its builder can add to. A dump has
 * millions of mappings of a few keys, for which a hash table costs more than a search.
 */
final class Entries extends AbstractMap<String, Tree> {
  private static final int MOST_SEARCHED = 32;
  private static final Object[] NONE = {};

  /** Each key is followed by its value. */
  private Object[] pairs = NONE;

  private int end;
  private @Nullable Map<String, Tree> index;

  /** Adds a key that it lacks. */
  void add(String key, Tree value) {
    if (end == pairs.length) {
      pairs = Arrays.copyOf(pairs, Math.max(8, 2 * end));
    }
    pairs[end++] = key;
    pairs[end++] = value;
    if (index != null) {
      index.put(key, value);
    } else if (size() > MOST_SEARCHED) {
      index = new HashMap<>(this);
    }
  }

  @Override
  public @Nullable Tree get(Object key) {
    if (index != null) {
      return index.get(key);
    }
    int hash = key.hashCode();
    for (int i = 0; i < end; i += 2) {
      String own = (String) pairs[i];
      if (own.hashCode() == hash && own.equals(key)) {
        return (Tree) pairs[i + 1];
      }
    }
    return null;
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  @Override
  public int size() {
    return end / 2;
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super Tree> action) {
    for (int i = 0; i < end; i += 2) {
      action.accept((String) pairs[i], (Tree) pairs[i + 1]);
    }
  }

  @Override
  public Set<Map.Entry<String, Tree>> entrySet() {
    Map<String, Tree> copy = new LinkedHashMap<>();
    forEach(copy::put);
    return Collections.unmodifiableMap(copy).entrySet();
  }
}
