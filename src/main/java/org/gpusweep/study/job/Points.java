package org.gpusweep.study.job;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Values;

/** The product of some axes, by index. The last axis changes fastest. */
final class Points {
  private Points() {}

  /** Stops growing once it is far past any limit. */
  static long count(List<Axis> axes) {
    long count = 1;
    for (Axis axis : axes) {
      count = Math.min(count * axis.choices().size(), Integer.MAX_VALUE);
    }
    return count;
  }

  static Map<String, Object> get(List<Axis> axes, int index) {
    Map<String, Object> values = new HashMap<>();
    int rest = index;
    for (int i = axes.size() - 1; i >= 0; i--) {
      List<Map<String, Object>> choices = axes.get(i).choices();
      values.putAll(choices.get(rest % choices.size()));
      rest /= choices.size();
    }
    return values;
  }

  /** Each key's canonical values, "" for the default. A default may depend on any other axis. */
  static Map<String, Set<String>> changes(List<Axis> axes) {
    List<Key<?>> keys = axes.stream().flatMap(axis -> axis.keys().stream()).toList();
    Map<String, Set<String>> changes = new LinkedHashMap<>();
    for (int index = 0, count = (int) count(axes); index < count; index++) {
      Values values = new Values(get(axes, index));
      for (Key<?> key : keys) {
        changes.computeIfAbsent(key.name(), name -> new LinkedHashSet<>()).add(values.change(key));
      }
    }
    return changes;
  }
}
