package org.gpusweep.input.kube;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Warnings, one for each cause, with an example and a count. They do not depend on the order of the
 * objects, so that a snapshot and a dump of one cluster give the same.
 */
final class Warnings {
  /** A file of made-up keys must not fill the results. */
  private static final int MAX_CAUSES = 200;

  private final Map<String, Repeated> byField = new HashMap<>();
  private final Set<String> worded = new HashSet<>();

  /** Takes the warnings about one object. */
  @FunctionalInterface
  interface Sink {
    void warn(String field, String cause);
  }

  private static final class Repeated {
    final Set<String> objects = new HashSet<>();
    @Nullable String example;
  }

  /** Worded {@code object: field: cause}. The first of a field in text order stands for all. */
  void add(String object, String field, String cause) {
    String key = byField.size() < MAX_CAUSES || byField.containsKey(field) ? field : "";
    Repeated entry = byField.computeIfAbsent(key, any -> new Repeated());
    String text = object + ": " + field + ": " + cause;
    entry.objects.add(object);
    if (entry.example == null || text.compareTo(entry.example) < 0) {
      entry.example = text;
    }
  }

  /** A warning that is already worded. */
  void add(String text) {
    worded.add(text);
  }

  Sink about(Object object) {
    return (field, cause) -> add(object.toString(), field, cause);
  }

  List<String> toList() {
    Set<String> all = new TreeSet<>(worded);
    for (Repeated cause : byField.values()) {
      int more = cause.objects.size() - 1;
      String count = " (also in " + more + (more == 1 ? " other object)" : " other objects)");
      all.add(cause.example + (more == 0 ? "" : count));
    }
    return List.copyOf(all);
  }
}
