package org.gpusweep.engine.features.kueue;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * One thing that Kueue does with a job.
 *
 * @param flavor of an admission; several are joined by spaces
 * @param cause of a wait
 * @param other the job that a victim makes room for; empty if it has lost a node
 */
public record Decision(
    long timeMs,
    String namespace,
    String job,
    String queue,
    Kind kind,
    String flavor,
    Holdup.@Nullable Cause cause,
    String other,
    String detail) {
  /** In the order in which they were made. */
  public static final Table<Decision> TABLE =
      Table.<Decision>of(
              "admissions",
              List.of(
                  Column.number("time_s", row -> row.timeMs / 1000.0),
                  Column.text("job", Decision::job),
                  Column.text("namespace", Decision::namespace),
                  Column.text("cluster_queue", Decision::queue),
                  Column.text("event", row -> Type.wordOf(row.kind)),
                  Column.text("flavor", Decision::flavor),
                  Column.text("cause", row -> row.cause == null ? "" : Type.wordOf(row.cause)),
                  Column.text("for_job", Decision::other),
                  Column.text("detail", Decision::detail)))
          .onlyIfKept()
          .needs(QuotaKeys.APPLIES);

  /** What happens. */
  public enum Kind {
    WAIT,
    ADMIT,
    EVICT
  }

  static Decision waits(long timeMs, Work work, Holdup holdup) {
    return new Decision(
        timeMs,
        work.namespace,
        work.name,
        work.queue.spec.name(),
        Kind.WAIT,
        "",
        holdup.cause(),
        "",
        holdup.words());
  }

  static Decision of(long timeMs, Work work, Kind kind, String other, String detail) {
    return new Decision(
        timeMs,
        work.namespace,
        work.name,
        work.queue.spec.name(),
        kind,
        work.flavor(),
        null,
        other,
        detail);
  }

  /** The {@link #fullName}s of the decisions about these pods. A Deployment's have one each. */
  public static Set<String> jobsOf(List<Pod> pods) {
    return pods.stream()
        .map(pod -> (pod.namespace().isEmpty() ? "" : pod.namespace() + "/") + Work.nameOf(pod))
        .collect(Collectors.toSet());
  }

  /** With its namespace, if it has one. */
  public String fullName() {
    return namespace.isEmpty() ? job : namespace + "/" + job;
  }
}
