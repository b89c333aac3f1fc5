package org.gpusweep.input.kube;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps one instance of equal values, so that replicas share their parts. */
final class Interner {
  private final Map<Object, Object> seen = new HashMap<>();

  @SuppressWarnings("unchecked") // Equal values are of one type, or lists or maps of one.
  <T> T of(T value) {
    Object first = seen.putIfAbsent(value, value);
    return first == null ? value : (T) first;
  }

  /** For a large value that is mostly known: only a new one is compacted into an equal one. */
  @SuppressWarnings("unchecked") // As above.
  <T> T of(T value, UnaryOperator<T> compact) {
    Object first = seen.get(value);
    return first == null ? of(compact.apply(value)) : (T) first;
  }

  /** An immutable copy in key order. */
  Map<String, String> labels(@Nullable Map<String, String> labels) {
    if (labels == null || labels.isEmpty()) {
      return Map.of();
    }
    Map<String, String> copy = new LinkedHashMap<>();
    new TreeMap<>(labels).forEach((key, value) -> copy.put(of(key), of(value)));
    return of(Collections.unmodifiableMap(copy));
  }
}
