package org.gpusweep.engine.spec;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One value for every setting: the job's, or else the default. */
public final class Values {
  private final Map<String, Object> given;

  public Values(Map<String, Object> given) {
    this.given = given;
  }

  /** The value of a setting that always has one. */
  public <T> T get(Key<T> key) {
    return Objects.requireNonNull(find(key), key.name());
  }

  /** The value of an optional setting, or null. */
  @SuppressWarnings("unchecked") // Only the key's own type puts a value under its name.
  public <T> @Nullable T find(Key<T> key) {
    T value = (T) given.get(key.name());
    return value == null ? key.byDefault().apply(this) : value;
  }

  /** The given values of a {@link Key#familyPrefix family} of settings, by name. */
  public <T> Map<String, T> members(Key<T> family) {
    Map<String, T> members = new TreeMap<>();
    for (String name : given.keySet()) {
      if (name.startsWith(family.familyPrefix())) {
        members.put(name, get(family.member(name)));
      }
    }
    return members;
  }

  /** Whether the setting differs from its default. */
  public boolean isChanged(Key<?> key) {
    return !change(key).isEmpty();
  }

  /** These values, with another for one setting. */
  public <T> Values with(Key<T> key, T value) {
    Map<String, Object> changed = new HashMap<>(given);
    changed.put(key.name(), value);
    return new Values(changed);
  }

  public <T> @Nullable Object cell(Key<T> key) {
    T value = find(key);
    return value == null ? null : key.type().cell(value);
  }

  /** The canonical value, be it the default or not; empty for none. */
  public <T> String canonical(Key<T> key) {
    T value = find(key);
    return value == null ? "" : key.type().canonical(value);
  }

  /** The canonical value, or empty for the default. */
  public <T> String change(Key<T> key) {
    if (!given.containsKey(key.name())) {
      return "";
    }
    T byDefault = key.byDefault().apply(this);
    String canonical = key.type().canonical(get(key));
    return byDefault != null && canonical.equals(key.type().canonical(byDefault)) ? "" : canonical;
  }

  /** Whether the pods to place come from Kubernetes' objects, and not from a table. */
  public boolean placesManifests() {
    return given.getOrDefault("workload", given.get("cluster")) instanceof Input<?> input
        && input.isManifests();
  }

  /** The names of the settings that are given, be it with their defaults. */
  public Set<String> names() {
    return given.keySet();
  }
}
