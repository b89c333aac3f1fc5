package org.gpusweep.engine.core;

/** Why a pod may not be evicted to be placed again. */
public enum Protection {
  OF_NODE("belong to their nodes"),
  TERMINATING("are being deleted"),
  NOT_REMADE("have no controller that would make them again"),
  ASKS("ask not to be disrupted"),
  GANG("are members of a running gang"),
  BUDGET("are held by a disruption budget");

  /** What such pods do or are. */
  public final String words;

  Protection(String words) {
    this.words = words;
  }
}
