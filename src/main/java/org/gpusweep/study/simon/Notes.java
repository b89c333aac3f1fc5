package org.gpusweep.study.simon;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.Suggestions;

/** The warnings of one file, each with its line and key. */
final class Notes {
  private final List<String> warnings = new ArrayList<>();

  void add(Tree place, String text) {
    warnings.add(String.valueOf(place.error(text).getMessage()));
  }

  void unknownKey(Tree place, String key, Collection<String> known) {
    add(place, "ignored: " + Suggestions.unknown("key", key, known));
  }

  void unknownKeys(Tree map, Collection<String> known) {
    map.entries()
        .forEach(
            (key, value) -> {
              if (!known.contains(key)) {
                unknownKey(value, key, known);
              }
            });
  }

  List<String> list() {
    return List.copyOf(warnings);
  }
}
