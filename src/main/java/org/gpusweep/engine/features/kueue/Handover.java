package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.gpusweep.engine.core.Queue;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.core.Task;
import org.jspecify.annotations.Nullable;

/** Gives the pods of admitted workloads to the scheduler, or to the nodes that Kueue chose. */
final class Handover {
  private final Steering steering;
  private final Journal journal;
  private final Run run;
  private final boolean timed;
  private @Nullable Queue scheduler;

  Handover(Steering steering, Journal journal, Run run, boolean timed) {
    this.steering = steering;
    this.journal = journal;
    this.run = run;
    this.timed = timed;
  }

  void leadTo(Queue next) {
    scheduler = next;
  }

  Queue scheduler() {
    return Objects.requireNonNull(scheduler);
  }

  void hold(Member member) {
    member.held = true;
    member.task().queueFor(Stage.ADMISSION, run.clock().nowMs());
  }

  /**
   * Lets one pod through.
   *
   * @param direct whether it may take the node that Kueue chose without waiting for its gang
   */
  void pass(Member member, boolean direct) {
    Task task = member.task();
    if (member.held) {
      run.renumber(task);
    }
    member.held = false;
    task.queueFor(Stage.SCHEDULE, run.clock().nowMs());
    journal.passed(member);
    // Without a Workload, the flavor of a pod that the cluster admitted is only a guess.
    boolean steers = !member.asRecorded || Work.ticketOf(member.pod).recorded() != null;
    if (steers) {
      member.steer(steering);
    }
    if (!steers || !direct || member.node < 0 || !run.place(task)) {
      scheduler().add(task);
    }
  }

  void start(Nomination nomination) {
    Work work = nomination.work;
    work.victims = List.of();
    journal.admitted(work);
    List<Member> held = new ArrayList<>(work.members);
    held.removeIf(member -> !member.held);
    if (!timed || nodesCouldHold(nomination)) {
      held.forEach(member -> pass(member, true));
      return;
    }
    String reason =
        "Kueue admits it to flavor "
            + work.flavor()
            + ", whose nodes could not hold it even if they were empty";
    journal.waits(work, new Holdup(Holdup.Cause.CAPACITY, reason));
    for (Member member : held) {
      member.held = false;
      run.drop(member.task(), reason);
    }
  }

  private boolean nodesCouldHold(Nomination nomination) {
    Work.Demand demand = nomination.work.line().demand;
    for (Work.PodSet set : demand.sets()) {
      for (Member member : nomination.work.members) {
        if (member.ask == set.ask()) {
          if (!steering.couldHold(
              member.pod, member.flavors, Math.min(set.count(), member.task().job().quorum()))) {
            return false;
          }
          break;
        }
      }
    }
    return true;
  }
}
