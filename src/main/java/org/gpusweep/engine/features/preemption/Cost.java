package org.gpusweep.engine.features.preemption;

/**
 * What evicting a node's victims costs. kube-scheduler compares the components in this order, and
 * leaves a tie to chance where this leaves it to the node's rank.
 *
 * @param violations how many victims a disruption budget does not allow for
 * @param highest the priority of the most important victim
 * @param sum of the priorities, each shifted to be at least 0, so that fewer victims tend to win
 * @param started when the most important victim started; later costs less
 */
record Cost(int violations, int highest, long sum, int victims, long started, int node)
    implements Comparable<Cost> {

  static Cost of(Occupants.Occupant victim, boolean violates, int node) {
    long shifted = (long) victim.priority() - Integer.MIN_VALUE;
    return new Cost(violates ? 1 : 0, victim.priority(), shifted, 1, victim.started(), node);
  }

  /** Never less than either. */
  Cost plus(Cost other) {
    boolean leads = highest != other.highest ? highest > other.highest : started < other.started;
    return new Cost(
        violations + other.violations,
        Math.max(highest, other.highest),
        sum + other.sum,
        victims + other.victims,
        leads ? started : other.started,
        node);
  }

  @Override
  public int compareTo(Cost other) {
    int order = Integer.compare(violations, other.violations);
    order = order != 0 ? order : Integer.compare(highest, other.highest);
    order = order != 0 ? order : Long.compare(sum, other.sum);
    order = order != 0 ? order : Integer.compare(victims, other.victims);
    order = order != 0 ? order : Long.compare(other.started, started);
    return order != 0 ? order : Integer.compare(node, other.node);
  }
}
