package org.gpusweep.study.job;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Values;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Writes a grid back as a job file, with flags applied, globs expanded and paths absolute. */
final class ResolvedJob {
  private ResolvedJob() {}

  static Map<String, Object> settings(List<Axis> axes, Seeds seeds, List<String> keep) {
    Map<String, Object> job = new LinkedHashMap<>();
    axes.forEach(axis -> job.put(axis.name(), of(axis)));
    job.put(ScenarioKeys.SEED.name(), oneOrAll(seeds.resolved(), false));
    if (!keep.isEmpty()) {
      job.put(CoreKeys.KEEP.name(), CoreKeys.KEEP.type().resolved(keep));
    }
    return job;
  }

  static String yaml(List<Axis> axes, Seeds seeds, List<String> keep) {
    DumperOptions options = new DumperOptions();
    options.setDereferenceAliases(true);
    options.setSplitLines(false);
    return new Yaml(options).dump(settings(axes, seeds, keep));
  }

  private static Object of(Axis axis) {
    Key<?> plain = Keys.find(axis.name());
    if (plain != null) {
      return oneOrAll(values(plain, axis), axis.listed().contains(plain.name()));
    }
    long product = 1;
    Map<String, Object> lists = new LinkedHashMap<>();
    for (Key<?> key : axis.keys()) {
      List<Object> values = values(key, axis);
      product = Math.min(product * values.size(), Integer.MAX_VALUE);
      put(lists, key, oneOrAll(values, axis.listed().contains(key.name())));
    }
    boolean complete = axis.choices().stream().allMatch(c -> c.size() == axis.keys().size());
    if (complete && product == axis.choices().size()) {
      return lists.isEmpty() ? Key.NONE : lists;
    }
    return axis.choices().stream().map(ResolvedJob::block).toList();
  }

  private static Object block(Map<String, Object> choice) {
    Map<String, Object> block = new LinkedHashMap<>();
    choice.keySet().stream().map(Keys::named).forEach(key -> put(block, key, value(key, choice)));
    return block.isEmpty() ? Key.NONE : block;
  }

  private static List<Object> values(Key<?> key, Axis axis) {
    return axis.choices().stream().map(choice -> value(key, choice)).distinct().toList();
  }

  private static <T> Object value(Key<T> key, Map<String, Object> choice) {
    return choice.containsKey(key.name())
        ? key.type().resolved(new Values(choice).get(key))
        : Key.NONE;
  }

  private static Object oneOrAll(List<Object> values, boolean listed) {
    return values.size() == 1 && !listed ? values.get(0) : values;
  }

  /** Puts the value under the key's name, less its first part. */
  @SuppressWarnings("unchecked") // The maps on the way are the ones made here.
  private static void put(Map<String, Object> block, Key<?> key, Object value) {
    String[] path = key.name().split("\\.", -1);
    Map<String, Object> map = block;
    for (int i = 1; i < path.length - 1; i++) {
      map = (Map<String, Object>) map.computeIfAbsent(path[i], name -> new LinkedHashMap<>());
    }
    map.put(path[path.length - 1], value);
  }
}
