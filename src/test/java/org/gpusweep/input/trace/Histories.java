package org.gpusweep.input.trace;

import java.util.List;
import java.util.Map;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Saved;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Workload;

/** Reads small traces, and words their pods for comparison. */
final class Histories {
  private Histories() {}

  /** With {@code columns} as a job file gives it, less its braces. */
  static Workload read(String text, String columns) {
    return read(text, TraceOptions.ofColumns(mapping(columns)));
  }

  static Workload read(String text, TraceOptions options) {
    return Traces.workload(Saved.text("p", text), options);
  }

  static Map<String, String> mapping(String columns) {
    return Documents.parse("{" + columns + "}", "columns").textMap();
  }

  static TraceOptions format(TraceFormat format) {
    return new TraceOptions(format, Map.of(), Map.of(), 0);
  }

  /** Each as its name, GPU milli, millicores, MiB and gang. */
  static List<String> sizes(Workload workload) {
    return workload.asListed().stream().map(Histories::size).toList();
  }

  private static String size(Pod pod) {
    return "%s %d %d %d %s"
        .formatted(
            pod.name(),
            pod.shape().demandMilli(),
            pod.shape().cpuMilli(),
            pod.shape().memoryBytes() >> 20,
            pod.spec().gang().name())
        .strip();
  }

  static PodTimes times(Workload workload, String name) {
    return workload.pods().stream()
        .filter(pod -> pod.name().equals(name))
        .findFirst()
        .orElseThrow()
        .times();
  }
}
