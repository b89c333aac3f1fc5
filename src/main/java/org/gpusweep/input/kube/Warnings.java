package org.gpusweep.input.kube;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Warnings, one for each kind of field: the first object stands for the others. */
final class Warnings {
  /** A file of made-up keys must not fill the results. */
  private static final int MAX_KINDS = 200;

  private final Map<String, Entry> byKind = new LinkedHashMap<>();
  private long occurrences;

  private record Entry(String object, String text, boolean more) {}

  /** Worded {@code object: field: cause}. */
  void add(String object, String field, String cause) {
    occurrences++;
    String kind = byKind.size() < MAX_KINDS || byKind.containsKey(field) ? field : "";
    Entry first = byKind.get(kind);
    if (first == null) {
      byKind.put(kind, new Entry(object, object + ": " + field + ": " + cause, false));
    } else if (!first.more() && !first.object().equals(object)) {
      byKind.put(kind, new Entry(first.object(), first.text(), true));
    }
  }

  /** A warning that is already worded. */
  void add(String text) {
    byKind.putIfAbsent(text, new Entry("", text, false));
  }

  long occurrences() {
    return occurrences;
  }

  List<String> toList() {
    return byKind.values().stream()
        .map(entry -> entry.text() + (entry.more() ? " (also in other objects)" : ""))
        .toList();
  }
}
