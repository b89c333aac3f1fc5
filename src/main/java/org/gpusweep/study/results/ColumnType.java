package org.gpusweep.study.results;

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
