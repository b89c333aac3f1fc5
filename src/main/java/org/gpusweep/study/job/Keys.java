package org.gpusweep.study.job;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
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
    return BY_NAME.get(name);
  }

  static Key<?> named(String name) {
    return Objects.requireNonNull(BY_NAME.get(name), name);
  }

  static @Nullable Key<?> ofColumn(String column) {
    return BY_COLUMN.get(column);
  }
}
