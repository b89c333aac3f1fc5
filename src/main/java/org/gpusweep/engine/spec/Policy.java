package org.gpusweep.engine.spec;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A weighted mix of score plugins, by name.
 *
 * @param device {@code best}, {@code worst}, {@code random} or a plugin's name; empty takes the
 *     default of the heaviest plugin
 * @param profiles other policies for the pods whose {@code schedulerName} names one
 */
public record Policy(String name, List<Score> scores, String device, Map<String, Policy> profiles)
    implements Serializable {
  public static final int MAX_WEIGHT = 1_000_000;

  public Policy {
    scores = List.copyOf(scores);
    profiles = Collections.unmodifiableMap(new TreeMap<>(profiles));
  }

  public Policy(String name, List<Score> scores, String device) {
    this(name, scores, device, Map.of());
  }

  /** One plugin with its default options. */
  public static Policy of(String plugin) {
    return new Policy(plugin, List.of(new Score(plugin, 1, Map.of())), "");
  }

  /**
   * One plugin of a policy.
   *
   * @param options values as text, by name; any that is absent has its default
   */
  public record Score(String plugin, int weight, Map<String, String> options)
      implements Serializable {
    public Score {
      options = Collections.unmodifiableMap(new TreeMap<>(options));
    }
  }
}
