package org.gpusweep.engine.features.jobs;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Names;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** What has become of one job so far. Times are milliseconds from the start, or {@link #NEVER}. */
public final class JobRecord {
  static final long NEVER = -1;

  Arrival first;
  private final String group;

  /** For each pod that has run, its last node. Null unless jobs are kept. */
  final @Nullable IdentityHashMap<Task, String> lastNodes;

  int pods;
  long gpuMilli;
  long longestMs;
  double servedMilliMs;
  long recordedWaitMs = NEVER;
  long firstStartMs = NEVER;
  long lastStartMs = NEVER;
  long lastFinishMs = NEVER;
  int preemptions;
  int failures;

  /** That of its last admission, or empty. */
  String flavor = "";

  /** How many more pods must run for it to have started; -1 until the first does. */
  int toStart = -1;

  int finished;
  int unplaced;

  /** The group is the name of its gang or workload object, or empty for a pod by itself. */
  JobRecord(Arrival first, String group, boolean keep) {
    this.first = first;
    this.group = group;
    lastNodes = keep ? new IdentityHashMap<>(2) : null;
  }

  void add(Arrival arrival, boolean asRecorded) {
    first = arrival.index() < first.index() ? arrival : first;
    pods++;
    gpuMilli += arrival.original().shape().demandMilli();
    longestMs = Math.max(longestMs, arrival.durationMs());
    PodTimes times = first.original().times();
    boolean recorded =
        asRecorded
            && times.creationMs() != PodTimes.UNKNOWN
            && times.scheduledMs() != PodTimes.UNKNOWN;
    recordedWaitMs = recorded ? times.scheduledMs() - times.creationMs() : NEVER;
  }

  /** Without its namespace, and for a workload object without its kind. */
  public String name() {
    return group.isEmpty()
        ? first.pod().name()
        : first.original().namespace().isEmpty()
            ? group
            : group.substring(group.lastIndexOf('/') + 1);
  }

  String tenant() {
    return first.original().tenant();
  }

  long waitMs() {
    return firstStartMs == NEVER ? NEVER : firstStartMs - first.timeMs();
  }

  long finishMs() {
    return finished == pods ? lastFinishMs : NEVER;
  }

  long completionMs() {
    return finished == pods ? lastFinishMs - first.timeMs() : NEVER;
  }

  /** As {@code node:count}, in order of name. */
  String nodes() {
    Map<String, Integer> counts = new TreeMap<>(Names::compare);
    Objects.requireNonNull(lastNodes).values().forEach(node -> counts.merge(node, 1, Integer::sum));
    return counts.entrySet().stream()
        .map(each -> each.getKey() + ":" + each.getValue())
        .collect(Collectors.joining(" "));
  }
}
