package org.gpusweep.engine.core;

import org.gpusweep.model.Node;
import org.gpusweep.model.SideStream;

/**
 * Random bits that depend on the seed, the pod or node, and the purpose, and not on the order of
 * asking. So times are the same under every policy, and a change to one setting moves no other's.
 */
public final class Draws {
  private final long salt;

  public Draws(long seed) {
    salt = SideStream.of(seed, "times").nextLong();
  }

  /** The bits for the duration of the arrival with this index. */
  public long duration(int arrival) {
    return bits(arrival, -1);
  }

  /** The bits for a pod's nth piece of work of some kind. Each attempt to start has its own. */
  public long of(Task task, String purpose, int nth) {
    return bits(task.drawKey, purpose, ((long) task.attempt << 12) + nth);
  }

  /** A node is known by its name, so that adding or removing others does not move its draws. */
  public long of(Node node, String purpose, int nth) {
    long key = 0;
    for (int i = 0; i < node.name().length(); i++) {
      key = SideStream.nth(key, node.name().charAt(i));
    }
    return bits(key, purpose, nth);
  }

  private long bits(long key, String purpose, long nth) {
    return bits(key, ((long) purpose.hashCode() << 32) + nth);
  }

  private long bits(long key, long purpose) {
    return SideStream.nth(SideStream.nth(salt, key), purpose);
  }
}
