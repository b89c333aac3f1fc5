package org.gpusweep.study.job;

import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One value for every setting: the job's, or else the default. */
final class Values {
  private final Map<String, Object> given;

  Values(Map<String, Object> given) {
    this.given = given;
  }

  /** The value of a setting that always has one. */
  <T> T get(Key<T> key) {
    return Objects.requireNonNull(find(key), key.name());
  }

  /** The value of an optional setting, or null. */
  @SuppressWarnings("unchecked") // Only the key's own type puts a value under its name.
  <T> @Nullable T find(Key<T> key) {
    T value = (T) given.get(key.name());
    return value == null ? key.byDefault(this) : value;
  }

  /** Whether the setting differs from its default. */
  boolean isChanged(Key<?> key) {
    return !change(key).isEmpty();
  }

  /** What an input holds, as read for this run's cluster. */
  <T> T contents(Input<T> input) {
    return input.contentsOn(get(CoreKeys.CLUSTER));
  }

  <T> @Nullable Object cell(Key<T> key) {
    T value = find(key);
    return value == null ? null : key.type().cell(value);
  }

  /** The canonical value, be it the default or not; empty for none. */
  <T> String canonical(Key<T> key) {
    T value = find(key);
    return value == null ? "" : key.type().canonical(value);
  }

  /** The canonical value, or empty for the default. */
  <T> String change(Key<T> key) {
    if (!given.containsKey(key.name())) {
      return "";
    }
    T byDefault = key.byDefault(this);
    String canonical = key.type().canonical(get(key));
    return byDefault != null && canonical.equals(key.type().canonical(byDefault)) ? "" : canonical;
  }

  /** The canonical values that differ from their defaults, by key. */
  SortedMap<String, String> changes() {
    SortedMap<String, String> changes = new TreeMap<>();
    for (String name : given.keySet()) {
      String change = change(Keys.named(name));
      if (!change.isEmpty()) {
        changes.put(name, change);
      }
    }
    return changes;
  }
}
