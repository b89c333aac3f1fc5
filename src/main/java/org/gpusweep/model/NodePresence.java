package org.gpusweep.model;

import java.util.BitSet;

/**
 * Which of a run's nodes are part of the cluster now. The first ranks are the cluster's own, and
 * always are. The others are those that an autoscaler may buy.
 */
@Internal
public final class NodePresence {
  private final int own;
  private final int all;
  private final BitSet joined = new BitSet();
  private final BitSet unneeded = new BitSet();
  private long changes;

  public NodePresence(int own, int all) {
    this.own = own;
    this.all = all;
  }

  /** How many nodes are the cluster's own. */
  public int own() {
    return own;
  }

  public boolean isElastic() {
    return own < all;
  }

  public boolean has(int node) {
    return node < own || joined.get(node);
  }

  /** It leaves the cluster's own nodes as they are. */
  public void set(int node, boolean present) {
    if (node >= own) {
      joined.set(node, present);
      changes++;
    }
  }

  /** How often a node has come or gone. */
  public long changes() {
    return changes;
  }

  /**
   * The nodes that the autoscaler means to remove, and so has tainted. It alone changes the set.
   */
  public BitSet unneeded() {
    return unneeded;
  }
}
