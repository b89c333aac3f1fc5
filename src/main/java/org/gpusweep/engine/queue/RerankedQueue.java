package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Job;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.plugin.QueueFactory;
import org.jspecify.annotations.Nullable;

/**
 * A queue that ranks its jobs afresh for each decision, and may suspend those that rank too low.
 */
final class RerankedQueue implements Discipline {
  private final Ranks ranks;
  private final QueueFactory.Mode mode;
  private final long roundMs;
  private final Run run;
  private final GpuBudget budget;

  /** The waiting requests, by their {@link Request#order}. */
  private final Map<Long, Entry> waiting = new HashMap<>();

  /** These two are in the order of the last decision, to which the next has little to add. */
  private final List<Entry> queued = new ArrayList<>();

  /** Jobs that may be suspended. Those that have left are weeded out when it is next used. */
  private final List<Entry> running = new ArrayList<>();

  private final Set<Job> started = new HashSet<>();
  private int weedAt = 64;

  /** The jobs that were suspended at that time. One that got nodes again at once keeps them. */
  private final Set<Job> suspended = new HashSet<>();

  private long suspendedMs = -1;
  private boolean changed;
  private long nextRoundMs = -1;
  private boolean roundIsAwaited;

  /** A request, or the pods of a job that hold nodes. */
  private final class Entry implements Comparable<Entry> {
    final Job job;
    final @Nullable Request request;

    /** The GPU milli of each model that it held at the last decision. */
    final long[] holds = budget.none();

    List<Task> tasks;
    long order;
    double rank;

    Entry(List<Task> tasks, @Nullable Request request) {
      job = tasks.get(0).job();
      this.tasks = tasks;
      this.request = request;
      order = request == null ? job.tasks().get(0).order() : request.order();
    }

    @Override
    public int compareTo(Entry other) {
      return Request.compare(order, rank, other.order, other.rank);
    }
  }

  /** With a round of 0 it decides after every event. */
  RerankedQueue(Ranks ranks, QueueFactory.Mode mode, long roundMs, Catalog catalog, Run run) {
    this.ranks = ranks;
    this.mode = mode;
    this.roundMs = roundMs;
    this.run = run;
    budget = new GpuBudget(catalog, run.cluster());
  }

  @Override
  public void add(Request request) {
    Entry entry = new Entry(request.tasks(), request);
    waiting.put(request.order(), entry);
    queued.add(entry);
    changed = true;
  }

  @Override
  public void remove(Request request) {
    waiting.remove(request.order());
  }

  @Override
  public void freed(int node) {
    changed = true;
  }

  @Override
  public void serve(Binder binder) {
    if (waiting.isEmpty()) {
      return;
    }
    long nowMs = run.clock().nowMs();
    if (roundMs > 0 ? nowMs % roundMs == 0 : changed) {
      decide(binder);
      changed = false;
    }
    if (roundMs > 0 && !waiting.isEmpty()) {
      wakeAt(nowMs - nowMs % roundMs + roundMs);
    }
  }

  @Override
  public List<Request> requests() {
    return waiting.values().stream()
        .map(entry -> Objects.requireNonNull(entry.request))
        .sorted()
        .toList();
  }

  /** A round in which nothing is new does not keep a run going. */
  private void wakeAt(long timeMs) {
    if (timeMs != nextRoundMs || (changed && !roundIsAwaited)) {
      long delayMs = timeMs - run.clock().nowMs();
      if (changed) {
        run.clock().after(delayMs, () -> {});
      } else {
        run.clock().inBackground(delayMs, () -> {});
      }
      nextRoundMs = timeMs;
      roundIsAwaited = changed;
    }
  }

  private void decide(Binder binder) {
    rank(queued, this::isWithdrawn);
    if (mode != QueueFactory.Mode.PREEMPTIVE) {
      start(List.copyOf(queued), binder);
      return;
    }
    budget.reset(budget.none());
    // While idle GPUs suffice for all that wait, the running jobs need no look.
    start(
        queued.stream().allMatch(this::isGranted) ? List.copyOf(queued) : suspendForOthers(),
        binder);
    if (running.size() > weedAt) {
      running.removeIf(this::hasLeft);
      weedAt = 64 + 2 * running.size();
    }
    if (!waiting.isEmpty() && running.stream().allMatch(entry -> placedOf(entry.job).isEmpty())) {
      // No end will come that helps a chosen job to its nodes, so it must not keep the others out.
      rank(queued, this::isWithdrawn);
      start(List.copyOf(queued), binder);
    }
  }

  /** Hands out all GPUs afresh, and gives the waiting jobs that get theirs. */
  private List<Entry> suspendForOthers() {
    if (suspendedMs != run.clock().nowMs()) {
      suspendedMs = run.clock().nowMs();
      suspended.clear();
    }
    rank(running, this::hasLeft);

    List<Entry> all = new ArrayList<>(running);
    all.addAll(queued);
    Collections.sort(all);
    long[] offered = budget.none();
    running.forEach(entry -> budget.count(entry.tasks, entry.holds, offered));
    while (true) {
      budget.reset(offered);
      List<Entry> chosen = new ArrayList<>();
      List<Entry> victims = new ArrayList<>();
      for (Entry entry : all) {
        if (entry.request == null && !budget.keep(entry.holds) && !suspended.contains(entry.job)) {
          victims.add(entry);
        } else if (entry.request != null && isGranted(entry)) {
          chosen.add(entry);
        }
      }
      if (victims.isEmpty() || !all.removeAll(beyondHelp(chosen, victims))) {
        victims.forEach(victim -> suspended.add(victim.job));
        victims.forEach(victim -> run.stop(victim.tasks.get(0), Cause.SUSPENDED));
        return chosen;
      }
    }
  }

  /**
   * The chosen jobs that nobody should be suspended for, as what holds them back is no GPU of a job
   * that could be. One that finds its GPUs scattered among such jobs keeps its claim, as in
   * Tiresias.
   */
  private Set<Entry> beyondHelp(List<Entry> chosen, List<Entry> victims) {
    LiveCluster cluster = run.cluster();
    Set<Entry> beyond = new HashSet<>();
    try (Trial trial = new Trial(cluster)) {
      victims.forEach(victim -> lift(victim, trial));
      List<Entry> unfit = chosen.stream().filter(entry -> !wouldBind(entry)).toList();
      unfit.stream()
          .filter(entry -> entry.tasks.stream().anyMatch(this::isKeptFromFreeGpus))
          .forEach(beyond::add);
      if (beyond.size() < unfit.size()) {
        Set<Entry> lifted = new HashSet<>(victims);
        running.stream()
            .filter(
                entry ->
                    !lifted.contains(entry)
                        && entry.tasks.stream().anyMatch(task -> task.shape().gpuCount() > 0))
            .forEach(entry -> lift(entry, trial));
        unfit.stream().filter(entry -> !wouldBind(entry)).forEach(beyond::add);
      }
    }
    return beyond;
  }

  private boolean isKeptFromFreeGpus(Task task) {
    Scheduler scheduler = run.cluster().scheduler();
    return IntStream.range(0, scheduler.nodes().size())
        .anyMatch(
            node ->
                task.shape().accepts(scheduler.state(node).type())
                    && task.shape().demandMilli()
                        <= Resource.GPU.offered().applyAsLong(scheduler.state(node))
                    && !scheduler.fits(task.pod(), node));
  }

  private boolean wouldBind(Entry entry) {
    Request request = Objects.requireNonNull(entry.request);
    return GangBinder.wouldBind(request.quorum(), request.pods(), run.cluster());
  }

  private static void lift(Entry entry, Trial trial) {
    entry.tasks.forEach(task -> trial.lift(task.placement()));
  }

  private void rank(List<Entry> entries, Predicate<Entry> isOver) {
    entries.removeIf(isOver);
    entries.forEach(entry -> entry.rank = ranks.of(entry.tasks));
    Collections.sort(entries);
  }

  private boolean isGranted(Entry entry) {
    Request request = Objects.requireNonNull(entry.request);
    // A member beyond its gang's quorum takes what is idle, lest it displace its own gang.
    return request.doubtful()
        || (!request.gang() && entry.job.gang() != null)
        || budget.grant(entry.tasks, request.quorum());
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isWithdrawn(Entry entry) {
    return waiting.get(entry.order) != entry;
  }

  /** Also brings the entry's pods up to date. */
  private boolean hasLeft(Entry entry) {
    entry.tasks = placedOf(entry.job);
    return entry.tasks.isEmpty() && started.remove(entry.job);
  }

  private static List<Task> placedOf(Job job) {
    List<Task> all = job.tasks();
    return all.size() == 1 && all.get(0).isPlaced()
        ? all
        : all.stream().filter(Task::isPlaced).toList();
  }

  private void start(List<Entry> inOrder, Binder binder) {
    Set<Object> failed = new HashSet<>();
    for (Entry entry : inOrder) {
      Request request = Objects.requireNonNull(entry.request);
      if (!waiting.remove(entry.order, entry)) {
        continue; // Its gang has been suspended, and gathers again.
      }
      if (!failed.contains(request.kind()) && binder.bind(request)) {
        // A job that never ends would never give back what it took, so it is never suspended.
        if (mode == QueueFactory.Mode.PREEMPTIVE
            && request.tasks().stream().allMatch(Task::ends)
            && started.add(entry.job)) {
          running.add(new Entry(request.tasks(), null));
        }
      } else {
        waiting.put(entry.order, entry);
        failed.add(request.kind());
        if (mode == QueueFactory.Mode.BLOCKING && !request.doubtful()) {
          return;
        }
      }
    }
  }
}
