package org.gpusweep.engine.spec;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.gpusweep.plugin.Extension;

/**
 * A plugin as a job names it.
 *
 * @param options those that differ from their defaults, as text
 * @param preempts whether it is a queue that suspends jobs
 */
public record Chosen(String name, SortedMap<String, String> options, boolean preempts)
    implements Serializable {
  /** A plugin with its defaults. */
  public static Chosen of(String name) {
    return new Chosen(name, new TreeMap<>(), false);
  }

  /** A name, or {@code {NAME: {OPTION: VALUES}}}, where lists of values are swept. */
  public static <F extends Extension> Type<Chosen> type(Class<F> kind, List<String> builtIn) {
    return new ChosenType(kind, builtIn);
  }

  @Override
  public String toString() {
    return options.isEmpty()
        ? name
        : options.entrySet().stream()
            .map(Object::toString)
            .collect(Collectors.joining(" ", name + "(", ")"));
  }

  private record ChosenType(Class<? extends Extension> of, List<String> builtIn)
      implements Type<Chosen> {
    @Override
    public List<Chosen> read(Entry entry) {
      return entry.plugins(of, builtIn);
    }

    @Override
    public String canonical(Chosen value) {
      return value.toString();
    }

    @Override
    public Object resolved(Chosen value) {
      return value.options.isEmpty()
          ? value.name
          : Map.of(value.name, new LinkedHashMap<>(value.options));
    }
  }
}
