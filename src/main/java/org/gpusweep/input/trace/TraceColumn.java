package org.gpusweep.input.trace;

import java.util.List;
import java.util.Locale;

/** The columns of node, pod and outage lists that are read. */
enum TraceColumn {
  SN(Kind.TEXT),
  NAME(Kind.TEXT),
  CPU_MILLI(Kind.AMOUNT),
  MEMORY_MIB(Kind.AMOUNT),
  GPU(Kind.COUNT),
  MODEL(Kind.TEXT),
  NUM_GPU(Kind.COUNT),
  GPU_MILLI(Kind.AMOUNT),
  GPU_SPEC(Kind.TEXT),
  CREATION_TIME(Kind.SECONDS),
  DELETION_TIME(Kind.SECONDS),
  SCHEDULED_TIME(Kind.SECONDS),
  DURATION(Kind.SECONDS),
  GROUP(Kind.TEXT),
  PRIORITY(Kind.COUNT),
  NODE(Kind.TEXT),
  DOWN_TIME(Kind.SECONDS),
  UP_TIME(Kind.SECONDS);

  /** What a column holds, which helps to tell a decimal mark from a thousands separator. */
  enum Kind {
    TEXT,
    /** A whole number, as a rule a small one. */
    COUNT,
    /** As a rule a whole number in the thousands. */
    AMOUNT,
    SECONDS
  }

  static final List<TraceColumn> OF_NODES = List.of(SN, CPU_MILLI, MEMORY_MIB, GPU, MODEL);
  static final List<TraceColumn> OF_PODS = List.of(NAME, CPU_MILLI, MEMORY_MIB, NUM_GPU, GPU_MILLI);
  static final List<TraceColumn> OPTIONAL_OF_PODS =
      List.of(GPU_SPEC, CREATION_TIME, DELETION_TIME, SCHEDULED_TIME, DURATION, GROUP, PRIORITY);

  final Kind kind;
  final String header = name().toLowerCase(Locale.ROOT);

  TraceColumn(Kind kind) {
    this.kind = kind;
  }

  static List<String> headers(List<TraceColumn> columns) {
    return columns.stream().map(column -> column.header).toList();
  }
}
