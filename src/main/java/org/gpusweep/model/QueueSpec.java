package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A ClusterQueue of Kueue, or a Cohort, which has no rules.
 *
 * @param parent its cohort, or empty
 * @param weight under fair sharing
 */
@Internal
public record QueueSpec(
    String name, String parent, double weight, List<Group> groups, @Nullable Rules rules)
    implements Serializable {
  /** Stands for a limit that is not set. Sums of a few of these do not overflow. */
  public static final long UNLIMITED = 1L << 60;

  /** Whether its workloads may preempt any others. */
  public boolean mayEvict() {
    return rules != null && (rules.own() != Victims.NEVER || rules.reclaim() != Victims.NEVER);
  }

  /**
   * Resources that a pod takes from one flavor, and the flavors in the order in which they are
   * tried.
   */
  public record Group(List<String> resources, List<FlavorQuota> flavors) implements Serializable {}

  /** One quota for each resource of the group, in its order. */
  public record FlavorQuota(String flavor, List<Limits> limits) implements Serializable {}

  /** The quota of one resource in one flavor. */
  public record Limits(long nominal, long borrowing, long lending) implements Serializable {}

  /** Whom a workload may evict. */
  public enum Victims {
    NEVER,
    LOWER_PRIORITY,
    LOWER_OR_NEWER_EQUAL_PRIORITY,
    ANY
  }

  /**
   * How a ClusterQueue admits.
   *
   * @param stopped whether its {@code stopPolicy} holds all new work back
   * @param strict whether a head that does not fit blocks the queue
   * @param borrowingEvictsUpTo the highest priority that a borrower may evict in other queues; null
   *     if it may evict none
   */
  public record Rules(
      Selector namespaces,
      boolean stopped,
      boolean strict,
      Victims own,
      Victims reclaim,
      @Nullable Integer borrowingEvictsUpTo,
      Fungibility fungibility)
      implements Serializable {}

  /** Whether the scan of flavors goes on, and what it then takes for the better one. */
  public record Fungibility(boolean pastBorrowing, boolean pastPreempting, boolean ratherPreempts)
      implements Serializable {}
}
