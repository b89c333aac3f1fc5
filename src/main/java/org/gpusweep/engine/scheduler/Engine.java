package org.gpusweep.engine.scheduler;

/**
 * How a scheduler finds a pod's node. Every engine makes the same decisions.
 *
 * @param cacheBytes the most memory that score tables may take; 0 scores every node every time
 */
public record Engine(long cacheBytes) {
  public static final Engine CACHED = new Engine(96L << 20);
  public static final Engine PLAIN = new Engine(0);
}
