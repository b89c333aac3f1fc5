package org.gpusweep.engine.spec;

/** What a column holds. Any cell may also be null. */
public enum ColumnType {
  /** A String. */
  TEXT,
  /** A Long. */
  WHOLE,
  /** A Double. */
  NUMBER,
  /** A Boolean. */
  FLAG,
  /** A List of Longs. */
  WHOLE_LIST
}
