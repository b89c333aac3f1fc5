package org.gpusweep.input.trace;

import java.util.List;
import java.util.Map;

/**
 * How to read a list of pods.
 *
 * @param columns our column from theirs, as in {@code creation_time: submit_time in us}; these win
 *     over the format's
 * @param where a row is kept if each of these columns holds one of its values
 * @param gpusPerNode the most GPUs of one pod, or 0 for no limit
 */
public record TraceOptions(
    TraceFormat format,
    Map<String, String> columns,
    Map<String, List<String>> where,
    int gpusPerNode) {
  public static final TraceOptions NONE = ofColumns(Map.of());

  public static TraceOptions ofColumns(Map<String, String> columns) {
    return new TraceOptions(TraceFormat.OPENB, columns, Map.of(), 0);
  }
}
