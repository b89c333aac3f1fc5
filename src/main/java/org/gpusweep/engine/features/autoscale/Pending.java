package org.gpusweep.engine.features.autoscale;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;

/** The pods that have reached the scheduler and have no node, in lines of those that are alike. */
final class Pending {
  /** Pods of lower priority get no node bought, and keep none. */
  private static final int LEAST_PRIORITY = -10;

  private static final Comparator<Line> FOREMOST_AND_LARGEST_FIRST =
      Comparator.comparingInt((Line line) -> line.kind.priority)
          .thenComparingInt(line -> line.kind.shape.demandMilli())
          .thenComparingLong(line -> line.kind.shape.cpuMilli())
          .thenComparingLong(line -> line.kind.shape.memoryBytes())
          .reversed();

  private final Map<Kind, Line> lines = new LinkedHashMap<>();
  private final Map<Task, Line> lineOf = new HashMap<>();

  /** Most pods are bound before any scan sees them, so they get a line only then. */
  private final Map<Task, Long> newcomers = new LinkedHashMap<>();

  /** All that decides where a pod fits, and whether it waits for a gang. */
  record Kind(
      PodShape shape,
      int priority,
      String namespace,
      Map<String, String> labels,
      PodRules rules,
      Pin pin,
      boolean inGang) {}

  /** Its pods, oldest first, each with the time since which it has been here. */
  static final class Line {
    final Kind kind;
    final Map<Task, Long> sinceMs = new LinkedHashMap<>();

    Line(Kind kind) {
      this.kind = kind;
    }
  }

  static boolean isExpendable(Pod pod) {
    return pod.spec().priority() < LEAST_PRIORITY;
  }

  void add(Task task, long nowMs) {
    if (task.pod().isOrdinary() && !isExpendable(task.pod())) {
      newcomers.put(task, nowMs);
    }
  }

  private void file(Task task, long sinceMs) {
    Pod pod = task.pod();
    PodSpec spec = pod.spec();
    Kind kind =
        new Kind(
            pod.shape(),
            spec.priority(),
            spec.namespace(),
            spec.labels(),
            spec.rules(),
            pod.pin(),
            task.job().isGathering());
    Line line = lines.computeIfAbsent(kind, Line::new);
    line.sinceMs.put(task, sinceMs);
    lineOf.put(task, line);
  }

  void remove(Task task) {
    Line line = newcomers.remove(task) != null ? null : lineOf.remove(task);
    if (line != null) {
      line.sinceMs.remove(task);
      if (line.sinceMs.isEmpty()) {
        lines.remove(line.kind);
      }
    }
  }

  boolean isEmpty() {
    return lines.isEmpty() && newcomers.isEmpty();
  }

  List<Line> lines() {
    newcomers.forEach(this::file);
    newcomers.clear();
    List<Line> sorted = new ArrayList<>(lines.values());
    sorted.sort(FOREMOST_AND_LARGEST_FIRST);
    return sorted;
  }

  List<Pod> pods() {
    return lines().stream().flatMap(line -> line.sinceMs.keySet().stream()).map(Task::pod).toList();
  }
}
