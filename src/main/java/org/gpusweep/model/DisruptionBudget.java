package org.gpusweep.model;

import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A PodDisruptionBudget. At most one of its two amounts is set.
 *
 * @param disruptionsAllowed from its status; null for a manifest that no cluster has seen
 * @param disruptedPods the names of the pods that its status has already charged
 */
@Internal
public record DisruptionBudget(
    String namespace,
    String name,
    Selector selector,
    @Nullable Amount minAvailable,
    @Nullable Amount maxUnavailable,
    @Nullable Integer disruptionsAllowed,
    Set<String> disruptedPods)
    implements Serializable {

  public DisruptionBudget(
      String namespace,
      String name,
      Selector selector,
      @Nullable Amount minAvailable,
      @Nullable Amount maxUnavailable,
      @Nullable Integer disruptionsAllowed) {
    this(namespace, name, selector, minAvailable, maxUnavailable, disruptionsAllowed, Set.of());
  }

  /** A number of pods, or a percentage of them. */
  public record Amount(int value, boolean percent) implements Serializable {

    /** Percentages round up, as in Kubernetes. */
    public int of(int pods) {
      return percent ? (int) (((long) value * pods + 99) / 100) : value;
    }
  }

  public boolean covers(Pod pod) {
    return namespace.equals(pod.namespace()) && selector.matches(pod.labels());
  }

  /** How many pods may be evicted when it covers that many, of which some are running. */
  public int allowed(int expected, int running) {
    return Math.max(0, running - needed(expected));
  }

  /** How many pods must run when it covers that many. */
  public int needed(int expected) {
    if (maxUnavailable != null) {
      return Math.max(0, expected - maxUnavailable.of(expected));
    }
    return minAvailable == null ? 0 : minAvailable.of(expected);
  }
}
