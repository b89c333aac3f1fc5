package org.gpusweep.engine.core;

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

  /** Each stage has two accounts of time: for queueing, and for being served. */
  public static final int ACCOUNTS = 2 * ALL.size();

  private final String word = name().toLowerCase(Locale.ROOT);

  /** Its name in columns and messages. */
  public String word() {
    return word;
  }

  @SuppressWarnings("EnumOrdinal") // An index within one run; never stored.
  public int queuedAccount() {
    return 2 * ordinal();
  }

  public int serviceAccount() {
    return queuedAccount() + 1;
  }

  /** Whether it does work of its own. Time in the other stages is all queueing. */
  public boolean serves() {
    return this != ADMISSION && this != SCHEDULE;
  }
}
