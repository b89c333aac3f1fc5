package org.gpusweep.engine.scenario;

/** What becomes of a pod once it has arrived. */
public enum ReplayMode {
  /** It stays, or is dropped if it fits nowhere. */
  FILL,
  /** As {@link #FILL}, but it leaves at its deletion time. */
  EVENTS,
  /** It waits until it fits, starts up, runs for its duration and leaves. */
  QUEUED
}
