package org.gpusweep.study.job;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.spec.Key;
import org.jspecify.annotations.Nullable;

/** Every setting of a job, in the order of the manual. */
public final class Keys {
  private static final List<Key<?>> ALL =
      Stream.of(
              List.<Key<?>>of(CoreKeys.CLUSTER, CoreKeys.WORKLOAD, CoreKeys.POLICY),
              TraceKeys.ALL,
              Features.keys(),
              List.<Key<?>>of(CoreKeys.KEEP))
          .flatMap(List::stream)
          .toList();
  private static final Map<String, Key<?>> BY_NAME = index(Key::name);
  private static final Map<String, Key<?>> BY_COLUMN = index(Key::column);

  private static final List<Key<?>> FAMILIES =
      ALL.stream().filter(key -> !key.familyPrefix().isEmpty()).toList();

  /** A Kubernetes name. It has no underscore, so a member's column tells its name. */
  static final String PART = "[a-z0-9][a-z0-9.-]{0,252}";

  private Keys() {}

  private static Map<String, Key<?>> index(Function<Key<?>, String> by) {
    Map<String, Key<?>> index = new LinkedHashMap<>();
    for (Key<?> key : ALL) {
      if (index.put(by.apply(key), key) != null) {
        throw new IllegalStateException("two settings share the name " + by.apply(key));
      }
    }
    return Collections.unmodifiableMap(index);
  }

  public static List<Key<?>> all() {
    return ALL;
  }

  /** The names that may follow a prefix, which is empty or ends in a dot. */
  public static List<String> under(String prefix) {
    return ALL.stream()
        .map(Key::name)
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .map(rest -> rest.contains(".") ? rest.substring(0, rest.indexOf('.')) : rest)
        .distinct()
        .toList();
  }

  /** The setting of this dotted name; null for a block or an unknown name. */
  public static @Nullable Key<?> find(String name) {
    Key<?> family = familyOf(name);
    boolean isMember =
        family != null && name.matches(Pattern.quote(family.familyPrefix()) + PART + "\\." + PART);
    return family != null && isMember ? family.member(name) : BY_NAME.get(name);
  }

  /** The family of settings that a name or a prefix belongs to, or null. */
  static @Nullable Key<?> familyOf(String name) {
    return FAMILIES.stream()
        .filter(family -> name.startsWith(family.familyPrefix()))
        .findFirst()
        .orElse(null);
  }

  static Key<?> named(String name) {
    return Objects.requireNonNull(find(name), name);
  }

  static @Nullable Key<?> ofColumn(String column) {
    String name = column.replace('_', '.');
    return familyOf(name) == null ? BY_COLUMN.get(column) : find(name);
  }
}
