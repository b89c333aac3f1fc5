package org.gpusweep.plugin;

/** Builds a rule for which pods to evict. A job names it as its {@code deschedule.policy}. */
public interface DeschedulerFactory extends Extension {
  /** The rule for one round of evictions, on one thread. */
  EvictionRule create(Options options, PluginContext context);
}
