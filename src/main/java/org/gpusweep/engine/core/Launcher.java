package org.gpusweep.engine.core;

/** Spends the time that a pod takes to come into being, and to get ready on its node. */
public interface Launcher {
  /** Must call {@link Run#enqueue}, now or later. */
  void create(Task task);

  /** Must call {@link Run#ready}, now or later, unless the pod is stopped first. */
  void boot(Task task);

  /** Equal for the pods of a timed replay that start up alike. */
  Object workOf(int origin);
}
