package org.gpusweep.input.trace;

import static org.gpusweep.input.trace.TraceColumn.COUNT;
import static org.gpusweep.input.trace.TraceColumn.CPU_MILLI;
import static org.gpusweep.input.trace.TraceColumn.CREATION_TIME;
import static org.gpusweep.input.trace.TraceColumn.DELETION_TIME;
import static org.gpusweep.input.trace.TraceColumn.DOWN_TIME;
import static org.gpusweep.input.trace.TraceColumn.DURATION;
import static org.gpusweep.input.trace.TraceColumn.GPU;
import static org.gpusweep.input.trace.TraceColumn.GPU_MILLI;
import static org.gpusweep.input.trace.TraceColumn.GPU_SPEC;
import static org.gpusweep.input.trace.TraceColumn.GROUP;
import static org.gpusweep.input.trace.TraceColumn.MAX;
import static org.gpusweep.input.trace.TraceColumn.MEMORY_MIB;
import static org.gpusweep.input.trace.TraceColumn.MODEL;
import static org.gpusweep.input.trace.TraceColumn.NAME;
import static org.gpusweep.input.trace.TraceColumn.NODE;
import static org.gpusweep.input.trace.TraceColumn.NUM_GPU;
import static org.gpusweep.input.trace.TraceColumn.PRICE_PER_HOUR;
import static org.gpusweep.input.trace.TraceColumn.PRIORITY;
import static org.gpusweep.input.trace.TraceColumn.RECORDED_WAIT;
import static org.gpusweep.input.trace.TraceColumn.SCHEDULED_TIME;
import static org.gpusweep.input.trace.TraceColumn.SN;
import static org.gpusweep.input.trace.TraceColumn.TENANT;
import static org.gpusweep.input.trace.TraceColumn.TIME_LIMIT;
import static org.gpusweep.input.trace.TraceColumn.UP_TIME;
import static org.gpusweep.input.trace.TraceColumn.WORKERS;

import java.util.List;
import org.gpusweep.input.text.Limits;

/**
 * What a table lists.
 *
 * @param item what one row is, for messages
 * @param whole what they are together
 * @param setting the one that maps its columns; empty if there is none
 * @param columns that of the names comes first
 * @param needed the columns that a file must have
 */
record Listing(
    String item,
    String whole,
    String setting,
    int maxRows,
    List<TraceColumn> columns,
    List<TraceColumn> needed) {
  static final Listing NODES =
      new Listing(
          "node",
          "cluster",
          "node_columns",
          Limits.MAX_NODES,
          List.of(SN, GPU, CPU_MILLI, MEMORY_MIB, MODEL, COUNT, PRICE_PER_HOUR, MAX),
          List.of(GPU));

  static final Listing PODS =
      new Listing(
          "pod",
          "workload",
          "columns",
          Limits.MAX_PODS,
          List.of(
              NAME,
              NUM_GPU,
              CPU_MILLI,
              MEMORY_MIB,
              GPU_MILLI,
              GPU_SPEC,
              CREATION_TIME,
              SCHEDULED_TIME,
              DELETION_TIME,
              RECORDED_WAIT,
              DURATION,
              TIME_LIMIT,
              GROUP,
              PRIORITY,
              TraceColumn.PRIORITY_CLASS,
              WORKERS,
              TENANT),
          List.of(NUM_GPU));

  static final Listing OUTAGES =
      new Listing(
          "outage",
          "list",
          "",
          Limits.MAX_PODS,
          List.of(NODE, DOWN_TIME, UP_TIME),
          List.of(NODE, DOWN_TIME, UP_TIME));

  private static final List<TraceColumn> OF_WATTS =
      List.of(MODEL, TraceColumn.IDLE_WATTS, TraceColumn.FULL_WATTS);

  static final Listing WATTS = new Listing("model", "table", "", 10_000, OF_WATTS, OF_WATTS);

  String items() {
    return item + "s";
  }
}
