package org.gpusweep.engine.features.kueue;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Names;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Sorts a run's pods into workloads, and tells when a workload has all its pods. */
final class Reception {
  private final Books books;
  private final Run run;

  /** In a replay without a clock, how many pods of each workload will come. */
  private final Map<Object, Integer> expected = new HashMap<>();

  /** The tenants of a trace that lead to no queue. */
  private final Set<String> strays = new TreeSet<>(Names::compare);

  Reception(Settings settings, Books books, Run run) {
    this.books = books;
    this.run = run;
    if (!ScenarioKeys.CLOCK.isMet(settings)) {
      Population.of(settings).workload().stream()
          .map(Books::keyOf)
          .filter(Objects::nonNull)
          .forEach(key -> expected.merge(key, 1, Integer::sum));
    }
  }

  /** For a pod that has just arrived. */
  boolean manages(Task task) {
    Books.Intake intake = books.intakeOf(task.arrival().original());
    return !isAdmitted(task) && (intake.ask() != null || !intake.refusal().isEmpty());
  }

  @Nullable String refusal(Task task) {
    String refusal = books.intakeOf(task.arrival().original()).refusal();
    return refusal.isEmpty() ? null : "Kueue never admits it: " + refusal;
  }

  /** Null if Kueue does not manage the pod. */
  @Nullable Member join(Task task) {
    Pod pod = task.pod();
    Books.Intake intake = books.intakeOf(pod);
    Ask ask = intake.ask();
    if (ask == null || task.isSpare()) {
      if (ask != null) {
        run.warn("Kueue: the idle pods of a pool, and the jobs that they take, hold no quota");
      } else if (!intake.refusal().isEmpty()) {
        run.warn("Kueue: some admitted pods hold no quota, as " + intake.refusal());
      } else if (Routes.isOfTrace(pod)) {
        strays.add(pod.tenant());
      }
      return null;
    }
    Arrival arrival = task.arrival();
    boolean inGang = task.job().gang() != null;
    boolean isCopy = arrival.suffix() >= 0;
    Object key =
        inGang && (isCopy || Routes.isOfTrace(pod)) ? task.job() : isCopy ? null : Books.keyOf(pod);
    String name =
        !isCopy
            ? Work.nameOf(pod)
            : inGang ? Work.nameOf(arrival.original()) + "-tuned-" + arrival.suffix() : pod.name();
    long createdMs = task.isTimed() ? arrival.timeMs() : Books.createdMs(pod);
    return books.join(pod, ask, task, key, name, createdMs, isAdmitted(task), run.clock().nowMs());
  }

  /**
   * Whether Kueue has a Workload of it by now. One that was evicted has lost no member that it
   * waits for.
   */
  boolean isWhole(Work work) {
    if (work.members.isEmpty()) {
      return false;
    }
    Task first = work.members.iterator().next().task();
    int needed =
        first.isTimed()
            ? first.job().quorum()
            : Math.max(first.pod().spec().gang().minMember(), expected.getOrDefault(work.key, 1));
    work.wasWhole |= work.members.size() >= needed;
    return work.wasWhole;
  }

  void warn() {
    if (!strays.isEmpty()) {
      String first = strays.iterator().next();
      run.warn(
          "Kueue: no quota limits the jobs of %s tenant(s), as they name neither a ClusterQueue nor a namespace that leads to just one; the first is %s"
              .formatted(
                  strays.size(),
                  first.isEmpty() ? "the jobs without a tenant" : Names.quote(first)));
    }
  }

  /** Whether the cluster had admitted it before the run. A stream's copies are new work. */
  private static boolean isAdmitted(Task task) {
    Pod pod = task.arrival().original();
    return task.isPlaced()
        || (!Routes.isOfTrace(pod) && task.arrival().suffix() < 0 && !Work.ticketOf(pod).waiting());
  }
}
