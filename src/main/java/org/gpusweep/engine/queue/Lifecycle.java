package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.gpusweep.engine.core.Event;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Replay;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Takes each job from its arrival through admission, the queue and start-up to its departure. */
final class Lifecycle {
  private final Replay replay;
  private final LiveCluster cluster;
  private final Clock clock;
  private final Meters meters;
  private final Pools pools;
  private final StartupPath startup;
  private final WaitingPods queue;
  private final Predicate<Request> binder = this::bind;

  /** Gangs that have gained a member since the queue was last served. */
  private final Set<Group> grown = new LinkedHashSet<>();

  private long tickets;
  private int spares;

  /** Jobs that have yet to start or to leave, other than those that run to the end. */
  private long openJobs;

  /** Whether the pools are being filled before the run starts, which takes no time. */
  private boolean beforehand;

  Lifecycle(
      QueueSettings settings,
      Catalog catalog,
      Replay replay,
      Clock clock,
      Draws draws,
      Meters meters) {
    this.replay = replay;
    this.clock = clock;
    this.meters = meters;
    cluster = replay.cluster();
    pools = new Pools(settings.pool(), catalog.templates(), this::create, this::newSpare);
    startup = new StartupPath(settings.startup(), clock, draws, cluster, this::ready);
    queue =
        settings.rule() == QueueSettings.Rule.FIFO
            ? new FifoQueue()
            : new AnyFitQueue(catalog.asks(), cluster.scheduler());
  }

  /** Starts the pools' idle pods. */
  void open() {
    if (pools.anyMixed()) {
      replay.warn(
          "pool.min_idle: a pool holds unlike pods, and only jobs like its most common one can"
              + " take an idle pod; pool.per: template gives each kind a pool");
    }
    beforehand = true;
    pools.open();
    schedule();
    beforehand = false;
  }

  boolean hasOpenJobs() {
    return openJobs > 0;
  }

  void arrive(Job job) {
    if (refuse(job)) {
      return;
    }
    openJobs++;
    Task spare = pools.spareFor(job);
    if (spare == null) {
      Task task = new Task(job, tickets++);
      meters.gauges().count(task, 1);
      task.queueFor(Stage.ADMISSION, clock.nowMs());
      pools.ask(task);
      return;
    }
    meters.gauges().count(spare, -1);
    spare.take(job);
    meters.gauges().count(spare, 1);
    if (spare.state == Task.State.READY) {
      run(job, spare);
    }
    pools.refill(job.template());
  }

  /** Binds what the queue's rule allows. */
  void schedule() {
    if (!grown.isEmpty()) {
      for (Group gang : grown) {
        if (gang.request != null) {
          queue.remove(gang.request);
        }
        gang.request = Request.of(gang);
        queue.add(gang.request);
      }
      grown.clear();
    }
    queue.serve(binder);
  }

  /** Reports the jobs that still wait, once nothing more will happen. */
  void close() {
    List<Task> stranded = new ArrayList<>(pools.waiting());
    Set<Task> unadmitted = new HashSet<>(stranded);
    queue.requests().forEach(request -> stranded.addAll(request.tasks()));
    stranded.sort(Comparator.comparingLong(task -> task.order));
    for (Task task : stranded) {
      if (task.job != null) {
        String reason = unadmitted.contains(task) ? "its pool stayed full" : "";
        meters.unplaced().stranded(task.job, reason);
        meters.waits().neverStarted(task.job, task.settle(clock.nowMs()));
      }
    }
  }

  private boolean refuse(Job job) {
    String reason = job.gang() == null ? "" : job.gang().plan.refusal();
    if (job.template().ask().outlook == Ask.Outlook.NEVER) {
      reason = "";
    } else if (reason.isEmpty()) {
      if (pools.couldAdmit(job)) {
        return false;
      }
      reason = "its pool can never have room for it";
    }
    meters.unplaced().refused(job, reason);
    meters.waits().neverStarted(job, null);
    return true;
  }

  private Task newSpare(Template template) {
    String name = template.pod().name() + "-idle-" + spares;
    return new Task(template, tickets++, spares++, clock.nowMs(), name);
  }

  private void create(Task task) {
    if (beforehand) {
      enqueue(task);
    } else {
      startup.create(task, this::enqueue);
    }
  }

  private void enqueue(Task task) {
    task.queueFor(Stage.SCHEDULE, clock.nowMs());
    Group gang = task.gang();
    if (gang == null || gang.bound) {
      queue.add(Request.of(task));
    } else {
      gang.waiting.add(task);
      if (gang.waiting.size() >= gang.plan.quorum()) {
        grown.add(gang);
      }
    }
  }

  private boolean bind(Request request) {
    Group gang = request.gang();
    if (gang != null) {
      return bindGang(gang, request.tasks());
    }
    Task task = request.tasks().get(0);
    replay.observer().arriving(Replay.SCHEDULE, task.pod(), cluster);
    Placement placement = cluster.place(task.pod());
    if (placement != null) {
      bound(task, placement);
    }
    return placement != null;
  }

  private boolean bindGang(Group gang, List<Task> tasks) {
    List<Pod> pods = tasks.stream().map(Task::pod).toList();
    @Nullable Placement[] placements =
        GangBinder.bindAtLeast(gang.plan.quorum(), pods, cluster, replay.observer());
    if (placements == null) {
      return false;
    }
    gang.bound = true;
    gang.request = null;
    gang.waiting.clear();
    for (int i = 0; i < placements.length; i++) {
      Placement placement = placements[i];
      if (placement == null) {
        enqueue(tasks.get(i));
      } else {
        bound(tasks.get(i), placement);
      }
    }
    return true;
  }

  private void bound(Task task, Placement placement) {
    replay.log(Event.Kind.ARRIVE, task.pod(), placement);
    task.place(placement);
    task.boundMs = clock.nowMs();
    become(task, Task.State.STARTING);
    meters.agent().changed(placement.node());
    if (beforehand) {
      startup.bootBeforehand(task);
    } else {
      startup.boot(task);
    }
  }

  private void ready(Task task) {
    become(task, Task.State.READY);
    if (task.job == null) {
      pools.becameIdle(task);
    } else {
      run(task.job, task);
    }
  }

  private void run(Job job, Task task) {
    String node = cluster.nodes().get(task.placement().node()).name();
    meters.waits().started(job, task, node, clock.nowMs());
    if (job.durationMs() == Durations.ENDLESS) {
      openJobs--;
    } else {
      clock.departAfter(job.durationMs(), () -> leave(task));
    }
  }

  private void leave(Task task) {
    openJobs--;
    meters.gauges().count(task, -1);
    replay.leave(task.pod(), task.placement());
    meters.agent().changed(task.placement().node());
    queue.freed(task.placement().node());
    startup.left(task);
    pools.left(task);
  }

  private void become(Task task, Task.State state) {
    meters.gauges().count(task, -1);
    task.state = state;
    meters.gauges().count(task, 1);
  }
}
