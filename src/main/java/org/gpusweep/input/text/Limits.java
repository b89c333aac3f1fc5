package org.gpusweep.input.text;

import java.util.Locale;

/** The largest inputs that are read. Each is far above real use; docs/inputs.md lists them. */
public final class Limits {
  /** A YAML or JSON file, after decompression. Its objects are read a few at a time. */
  public static final long MAX_FILE_BYTES = 4L << 30;

  /** A CSV file, after decompression. */
  public static final long MAX_CSV_BYTES = 1L << 30;

  /** How far gzip may expand a file, once that is above {@link #FREE_GZIP_BYTES}. */
  public static final int MAX_GZIP_EXPANSION = 500;

  public static final long FREE_GZIP_BYTES = 256 << 20;

  /** A line of CSV. A row of several lines may be twice this. */
  public static final int MAX_LINE_CHARS = 2 << 20;

  /** The text of one YAML or JSON document, or of one item of a list of objects. */
  public static final int MAX_OBJECT_CHARS = 32 << 20;

  /** The values in one document or item, with every alias counted as what it stands for. */
  public static final int MAX_OBJECT_VALUES = 1_000_000;

  /** The documents and list items in one file. */
  public static final int MAX_OBJECTS = 5_000_000;

  public static final int MAX_DEPTH = 200;
  public static final int MAX_COLUMNS = 16_384;
  public static final int MAX_NAME_CHARS = 1024;

  /** The files under one folder, and the entries that one glob looks at. */
  public static final int MAX_FILES = 100_000;

  public static final int MAX_PODS = 5_000_000;
  public static final int MAX_NODES = 500_000;

  /** A million cores, on one node or for one pod. */
  public static final long MAX_CPU_MILLI = 1_000_000_000L;

  /** One PiB, on one node or for one pod. */
  public static final long MAX_MEMORY_BYTES = 1L << 50;

  /** The memory of all nodes or all pods of a trace together, so that sums fit a long. */
  public static final long MAX_TOTAL_MEMORY_BYTES = 1L << 61;

  /** A time or duration, either side of zero: about 3000 years. */
  public static final long MAX_TIME_MS = 100_000_000_000_000L;

  private Limits() {}

  /** Words a refusal: {@code more than the limit of 5,000,000 pods}. */
  public static String exceeded(long limit, String unit) {
    return String.format(Locale.ROOT, "more than the limit of %,d %s", limit, unit);
  }
}
