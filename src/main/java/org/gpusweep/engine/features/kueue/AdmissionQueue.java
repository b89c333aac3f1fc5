package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Queue;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.scenario.Residents;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Stands before the scheduler's queue, and passes a pod on once its workload is admitted. */
final class AdmissionQueue implements Queue, Listener {

  private final Run run;
  private final boolean timed;

  private final Books books;
  private final Reception reception;
  private final Journal journal;
  private final Handover handover;
  private final IdentityHashMap<Task, Member> members = new IdentityHashMap<>();

  /** Workloads that may be ready to wait for quota. */
  private final Set<Work> forming = new LinkedHashSet<>();

  /** Members that have left their nodes or were given up, and may be gone. */
  private final List<Member> stopped = new ArrayList<>();

  /** Workloads that Kueue had placed, and that have lost a node. */
  private final Set<Work> uprooted = new LinkedHashSet<>();

  /** Those that queue again only when some pod finishes. */
  private final Set<Work> benched = new LinkedHashSet<>();

  /** By name, the pods that were given up in a replay without a clock. */
  private final Map<String, Member> pending = new HashMap<>();

  AdmissionQueue(Settings settings, Run run) {
    this.run = run;
    timed = ScenarioKeys.CLOCK.isMet(settings);

    ClusterObjects objects = QuotaKeys.objects(settings);
    List<Pod> known = new ArrayList<>(settings.cluster().residents());
    known.addAll(settings.workload().pods());
    books =
        new Books(
            objects,
            QuotaKeys.strategies(settings.find(QuotaKeys.FAIR), objects.kueue(), run::warn),
            known,
            run.cluster(),
            run::warn);
    reception = new Reception(settings, books, run);
    journal = new Journal(books, run);
    handover = new Handover(books.steering, journal, run, timed);
    if (settings.get(ScenarioKeys.RESIDENTS) == Residents.Kept.ALL) {
      objects.kueue().held().forEach(books::hold);
    }
  }

  /** Later phases go straight to the scheduler. */
  Queue inFrontOf(Queue next) {
    if (!run.phase().equals(Run.SCHEDULE)) {
      run.warn("Kueue's quotas apply to the first pass only, and not to the phases after it");
      return next;
    }
    handover.leadTo(next);
    return this;
  }

  void close() {
    members.values().stream()
        .filter(member -> member.placement() != null)
        .sorted(Comparator.comparingLong(member -> member.task().order()))
        .forEach(journal::bookBorrowed);
    reception.warn();
  }

  @Override
  public @Nullable String refusal(Task task) {
    return reception.manages(task) ? reception.refusal(task) : scheduler().refusal(task);
  }

  @Override
  public void add(Task task) {
    Member member = members.get(task);
    if (member != null) {
      member.unsteer();
    } else if ((member = reception.join(task)) != null) {
      members.put(task, member);
      journal.joined(member);
    } else {
      scheduler().add(task);
      return;
    }
    if (member.work.state == Work.State.ADMITTED) {
      handover.pass(member, !task.job().isGathering());
    } else {
      hold(member);
    }
  }

  @Override
  public void remove(Task task) {
    Member member = members.get(task);
    if (member != null && member.held) {
      member.held = false;
    } else {
      scheduler().remove(task);
    }
  }

  @Override
  public void freed(int node) {
    scheduler().freed(node);
  }

  @Override
  public void catchUp() {
    for (boolean changed = !books.stirred.isEmpty(); tidy() || changed; ) {
      Cycle cycle = books.cycle;
      cycle.run(books.stirred);
      changed = cycle.parked || !cycle.admitted.isEmpty();
      cycle.admitted.forEach(nomination -> books.admit(nomination, now()));
      changed |= evictVictims(cycle.preempting);
      cycle.admitted.forEach(handover::start);
      if (timed && !cycle.admitted.isEmpty()) {
        scheduler().serve();
      }
    }
    books.settled();
  }

  @Override
  public void serve() {
    do {
      catchUp();
      scheduler().serve();
    } while (tidy());
    journal.settled();
  }

  @Override
  public List<Task> waiting() {
    List<Task> tasks = new ArrayList<>(scheduler().waiting());
    members.values().stream()
        .filter(member -> member.held)
        .map(Member::task)
        .sorted(Comparator.comparingLong(Task::order))
        .forEach(tasks::add);
    return tasks;
  }

  @Override
  public String whyWaiting(Task task) {
    Member member = members.get(task);
    return member == null || member.work.state == Work.State.ADMITTED
        ? scheduler().whyWaiting(task)
        : "Kueue does not admit it: " + journal.holdupOf(member.work).words();
  }

  @Override
  public boolean couldBind() {
    return scheduler().couldBind()
        || members.values().stream()
            .anyMatch(
                member ->
                    member.held
                        && member.ask.locality != null
                        && journal.lacksOnlyNodes(member.work));
  }

  @Override
  public void seated(Task task) {
    Member member = members.containsKey(task) ? null : reception.join(task);
    if (member != null) {
      members.put(task, member);
    }
  }

  @Override
  public void bound(Task task) {
    Member member = members.get(task);
    if (member != null) {
      journal.bound(member);
    }
  }

  @Override
  public void stopped(Task task, Cause cause) {
    Member member = members.get(task);
    if (cause == Cause.FINISHED && !benched.isEmpty()) {
      forming.addAll(benched);
      benched.clear();
    }
    if (member == null || member.node < 0) {
      books.roomAppeared();
    }
    if (member != null) {
      journal.bookBorrowed(member);
      books.places.left(member);
      stopped.add(member);
      if (cause == Cause.FAILED
          && member.node >= 0
          && task.isTimed()
          && member.work.state == Work.State.ADMITTED) {
        books.evict(member.work);
        uprooted.add(member.work);
      }
    }
  }

  /** Without a clock, an admitted pod that finds no node keeps its quota until it is deleted. */
  @Override
  public void unplaced(Task task, String reason) {
    Member member = members.get(task);
    if (member != null && timed) {
      stopped.add(member);
    } else if (member != null) {
      pending.put(task.pod().fullName(), member);
    }
  }

  @Override
  public void missed(Pod pod) {
    Member member = pending.remove(pod.fullName());
    if (member != null) {
      stopped.add(member);
    }
  }

  @Override
  public void switched(int node) {
    books.roomAppeared();
  }

  /** Brings the books up to date, and says whether a queue is to be looked at. */
  private boolean tidy() {
    for (Work work : uprooted.isEmpty() ? List.<Work>of() : List.copyOf(uprooted)) {
      journal.evicted(work, null);
      vacate(work, "Kueue");
    }
    uprooted.clear();
    for (Member member : stopped) {
      if (member.hasEnded() && members.remove(member.task()) != null) {
        books.leave(member, now());
        if (member.work.state == Work.State.FORMING && !member.work.members.isEmpty()) {
          forming.add(member.work);
        }
      }
    }
    stopped.clear();
    if (!forming.isEmpty()) {
      for (Work work : forming) {
        if (work.state == Work.State.FORMING
            && !benched.contains(work)
            && reception.isWhole(work)) {
          books.submit(work);
          journal.submitted(work);
        }
      }
      forming.clear();
    }
    return books.takeNews();
  }

  private boolean evictVictims(List<Nomination> preempting) {
    boolean any = false;
    for (Nomination nomination : preempting) {
      Work work = nomination.work;
      work.queue.sticky = work.queue.rules.strict() ? null : work;
      if (!work.awaitsVictims()) {
        work.victims = nomination.victims;
        journal.preempts(nomination);
        for (Work victim : nomination.victims) {
          if (victim.state == Work.State.ADMITTED) {
            any = true;
            victim.futileAdmissions = victim.admittedMs == now() ? victim.futileAdmissions + 1 : 0;
            books.evict(victim);
            journal.evicted(victim, work);
            vacate(victim, work.fullName());
          }
        }
      }
    }
    return any;
  }

  /** Takes an evicted workload's pods back. Its quota is free once they have exited. */
  private void vacate(Work work, String by) {
    long lastExitMs = 0;
    for (Member member : work.members) {
      if (!member.held && member.task().state() == Task.State.QUEUED) {
        scheduler().remove(member.task());
        member.unsteer();
        hold(member);
      } else if (member.placement() != null) {
        lastExitMs = Math.max(lastExitMs, run.exitMs(member.pod));
      } else if (member.hasEnded()) {
        stopped.add(member);
      }
    }
    for (Member member : List.copyOf(work.members)) {
      if (member.placement() != null) {
        run.suspend(member.task(), by);
      }
    }
    Runnable release =
        () -> {
          books.release(work, now());
          forming.add(work);
          if (work.isInLoop()) {
            journal.warnOfLoop();
            benched.add(work);
          }
        };
    if (lastExitMs == 0) {
      release.run();
    } else {
      run.clock().after(lastExitMs, release);
    }
  }

  private void hold(Member member) {
    handover.hold(member);
    forming.add(member.work);
  }

  private Queue scheduler() {
    return handover.scheduler();
  }

  private long now() {
    return run.clock().nowMs();
  }
}
