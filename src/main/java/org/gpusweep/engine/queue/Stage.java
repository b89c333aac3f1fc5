package org.gpusweep.engine.queue;

import java.util.List;
import java.util.Locale;

/** What a pod goes through between its arrival and being ready, in order. */
public enum Stage {
  ADMISSION,
  CREATE,
  SCHEDULE,
  PROVISION,
  ATTACH,
  OWNERSHIP,
  PULL,
  START;

  public static final List<Stage> ALL = List.of(values());

  /** Its name in columns and messages. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it does work of its own. Time in the other stages is all queueing. */
  public boolean serves() {
    return this != ADMISSION && this != SCHEDULE;
  }
}
