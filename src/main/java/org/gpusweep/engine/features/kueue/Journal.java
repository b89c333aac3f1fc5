package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Tells the run what Kueue does: its decisions, if those are kept, and who borrows. */
final class Journal {
  /** After this long, Kueue by default evicts a job whose pods are not all ready. */
  private static final long PODS_READY_MS = 30 * 60_000;

  private final Books books;
  private final Run run;
  private final Holdups holdups;
  private final @Nullable List<Decision> decisions;

  /** Workloads that have taken a step since the queues were last at rest. */
  private final Set<Work> moved = new LinkedHashSet<>();

  private @Nullable Work lastAsked;
  private @Nullable Holdup lastHoldup;

  Journal(Books books, Run run) {
    this.books = books;
    this.run = run;
    holdups = new Holdups(books, run.cluster());
    decisions = run.result().keeps(Decision.TABLE) ? new ArrayList<>() : null;
    if (decisions != null) {
      run.result().put(Decision.TABLE, decisions);
    }
  }

  void joined(Member member) {
    if (decisions != null && member.asRecorded && moved.add(member.work)) {
      decisions.add(
          Decision.of(now(), member.work, Decision.Kind.ADMIT, "", "the cluster had admitted it"));
    }
  }

  void submitted(Work work) {
    lastAsked = null;
    if (decisions != null) {
      moved.add(work);
    }
  }

  void admitted(Work work) {
    work.admittedMs = now();
    if (decisions != null) {
      moved.add(work);
      decisions.add(
          Decision.of(
              now(),
              work,
              Decision.Kind.ADMIT,
              "",
              work.queue.borrows(work.usage) ? "its queue borrows" : ""));
    }
  }

  void waits(Work work, Holdup holdup) {
    if (decisions != null) {
      decisions.add(Decision.waits(now(), work, holdup));
    }
  }

  void preempts(Nomination nomination) {
    if (decisions != null) {
      decisions.add(Decision.waits(now(), nomination.work, holdups.lackOf(nomination)));
    }
  }

  /** Without a preemptor, it has lost a node. */
  void evicted(Work victim, @Nullable Work preemptor) {
    if (victim.admittedAs < 0) {
      run.warn(
          "Kueue: waiting jobs evict jobs that the cluster now runs, so the figures are not those of status; admission: none leaves them alone");
    }
    if (decisions != null) {
      String why =
          preemptor == null
              ? "one of its nodes failed"
              : preemptor.queue == victim.queue
                  ? "within its queue"
                  : "for ClusterQueue " + preemptor.queue.spec.name();
      decisions.add(
          Decision.of(
              now(),
              victim,
              Decision.Kind.EVICT,
              preemptor == null ? "" : preemptor.fullName(),
              why));
    }
  }

  void warnOfLoop() {
    run.warn(
        "Kueue: with these queues, jobs can evict each other without end. Here a job that is evicted three times just as it is admitted sits out until some pod finishes");
  }

  void passed(Member member) {
    run.tell(listener -> listener.admitted(member.task(), member.work::flavor));
  }

  void bound(Member member) {
    member.borrowedMark = borrowedMs(member);
    if (!member.asRecorded
        && now() - member.work.admittedMs > PODS_READY_MS
        && member.task().job().gang() != null
        && !member.task().resumes()) {
      run.warn(
          "Kueue: admitted jobs wait over 30 minutes for nodes, and hold their quota meanwhile. waitForPodsReady, which would evict and requeue them, is not modelled");
    }
  }

  /** For the time that the pod has been on its node. */
  void bookBorrowed(Member member) {
    double milliMs = (borrowedMs(member) - member.borrowedMark) * member.task().heldMilli();
    if (milliMs > 0 && member.task().isTimed()) {
      run.tell(listener -> listener.borrowed(member.task(), milliMs));
    }
  }

  /** Once nothing more happens at this instant: says why each job that has moved does not start. */
  void settled() {
    lastAsked = null;
    if (decisions == null) {
      return;
    }
    for (Work work : moved) {
      List<Pod> pending =
          work.members.stream()
              .filter(
                  member ->
                      member.placement() == null && member.task().state() != Task.State.PENDING)
              .map(member -> member.task().pod())
              .toList();
      if (work.state == Work.State.WAITING) {
        decisions.add(Decision.waits(now(), work, holdupOf(work)));
      } else if (work.state == Work.State.ADMITTED && !pending.isEmpty()) {
        decisions.add(Decision.waits(now(), work, Holdup.ofNodes(pending, run.cluster())));
      }
    }
    moved.clear();
  }

  /** Why a workload is not admitted. */
  Holdup holdupOf(Work work) {
    if (work.state != Work.State.WAITING) {
      return work.isInLoop()
          ? new Holdup(Holdup.Cause.ORDER, "it is evicted as soon as it is admitted")
          : new Holdup(
              Holdup.Cause.CONFIGURATION, "some pods of " + work.fullName() + " do not exist");
    }
    if (work != lastAsked || lastHoldup == null) {
      lastAsked = work;
      lastHoldup = holdups.of(books.nominator.of(work, null));
    }
    if (lastHoldup != null) {
      return lastHoldup;
    }
    if (work.awaitsVictims()) {
      return new Holdup(Holdup.Cause.QUOTA, "the jobs that it evicted have yet to exit");
    }
    return new Holdup(
        Holdup.Cause.ORDER,
        work.queue.isParked(work)
            ? "Kueue has set it aside, and looks at it again only when quota is released"
            : "the quota that it needs is kept for jobs that go before it");
  }

  /** Whether it has quota, and would have a place if Kueue took a fresh look at the nodes. */
  boolean lacksOnlyNodes(Work work) {
    return work.state == Work.State.WAITING && books.nominator.of(work, null).acts();
  }

  private double borrowedMs(Member member) {
    int slot = member.gpuSlot();
    return slot < 0 ? 0 : member.work.queue.borrowedMs(slot, now());
  }

  private long now() {
    return run.clock().nowMs();
  }
}
