package org.gpusweep.engine.features.pools;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.Gate;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.Inflation;
import org.gpusweep.engine.scenario.Roster;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.jspecify.annotations.Nullable;

/** Pools with a maximum of live pods and a minimum of idle ones. */
final class Pools implements Gate, Listener {
  private final int maxPods;
  private final int minIdle;
  private final RunnerPools.Per per;
  private final Run run;
  private final Replay replay;
  private final Roster roster;
  private final Map<Object, Pool> pools = new LinkedHashMap<>();

  /** By origin. */
  private final List<Pool> poolOfPod = new ArrayList<>();

  /** What makes pods stand in for one another. Labels are left out, as replicas differ in them. */
  private record Likeness(
      PodShape shape, String namespace, int priority, PodRules rules, Pin pin, Object startup) {}

  private static final class Pool {
    final Deque<List<Task>> waiting = new ArrayDeque<>();
    final Deque<Task> idle = new ArrayDeque<>();
    final Set<Task> warming = new LinkedHashSet<>();
    final Map<Likeness, Integer> kinds = new HashMap<>();

    /** The origin of its most common pod outside gangs, which its spares are copies of. */
    int spare = -1;

    @Nullable Likeness spareKind;
    int live;
  }

  Pools(Settings settings, Run run, Replay replay) {
    maxPods = settings.limit(RunnerPools.MAX_PODS);
    minIdle = settings.get(RunnerPools.MIN_IDLE);
    per = settings.get(RunnerPools.PER);
    this.run = run;
    this.replay = replay;
    roster = replay.arrivals().roster();
  }

  @Override
  public void open() {
    IntStream.range(0, roster.pods().size()).forEach(this::assign);
    if ((long) minIdle * pools.size() > Inflation.MAX_PODS) {
      throw new InputException(
          "pool.min_idle: %s pools would keep more than the limit of %s idle pods"
              .formatted(pools.size(), Inflation.MAX_PODS));
    }
    if (pools.values().stream().anyMatch(pool -> pool.kinds.size() > 1)) {
      run.warn(
          "pool.min_idle: a pool holds unlike pods, and only jobs like its most common one can"
              + " take an idle pod; pool.per: template gives each kind a pool");
    }
    pools.values().forEach(this::refill);
  }

  @Override
  public @Nullable String refusal(Task task) {
    Pool pool = poolOf(task);
    GangPlan gang = task.job().gang();
    int room = maxPods - (pool.spare < 0 ? 0 : minIdle);
    return (gang == null ? 1 : gang.quorum()) <= room || suits(pool, task)
        ? null
        : "its pool can never have room for it";
  }

  /** A gang's quorum asks as one, lest two gangs deadlock. */
  @Override
  public void request(Task task) {
    Pool pool = poolOf(task);
    GangPlan gang = task.job().gang();
    List<Task> members = task.job().tasks();
    Task spare = suits(pool, task) ? takeSpare(pool) : null;
    if (spare != null) {
      run.handOver(task, spare);
    } else if (gang == null || members.size() > gang.quorum() || maxPods == Settings.UNLIMITED) {
      pool.waiting.add(List.of(task));
    } else if (members.size() == gang.quorum()) {
      pool.waiting.add(List.copyOf(members));
    }
    refill(pool);
  }

  @Override
  public void released(Task task) {
    poolOf(task).live--;
    refill(poolOf(task));
  }

  @Override
  public List<Task> waiting() {
    return pools.values().stream()
        .flatMap(pool -> pool.waiting.stream())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public String whyWaiting() {
    return "its pool stayed full";
  }

  @Override
  public void started(Task task) {
    if (task.isSpare()) {
      poolOf(task).warming.remove(task);
      poolOf(task).idle.add(task);
    }
  }

  @Override
  public void stopped(Task task, Cause cause) {
    if (task.isSpare()) {
      poolOf(task).idle.remove(task);
      poolOf(task).warming.add(task);
    }
  }

  /** A gang belongs to the pool of its first member. */
  private void assign(int origin) {
    GangPlan gang = roster.gangOf(origin);
    int first = gang == null ? origin : gang.members().get(0);
    Object key =
        switch (per) {
          case WORKLOAD -> "";
          case NAMESPACE -> roster.pods().get(first).namespace();
          case TEMPLATE -> likeness(first);
        };
    Pool pool = pools.computeIfAbsent(key, unused -> new Pool());
    poolOfPod.add(pool);
    if (minIdle > 0 && gang == null && replay.couldEverFit().test(origin)) {
      Likeness kind = likeness(origin);
      int count = pool.kinds.merge(kind, 1, Integer::sum);
      if (pool.spareKind == null || count > pool.kinds.getOrDefault(pool.spareKind, 0)) {
        pool.spare = origin;
        pool.spareKind = kind;
      }
    }
  }

  /** A ready one if possible. */
  private static @Nullable Task takeSpare(Pool pool) {
    if (!pool.idle.isEmpty() || pool.warming.isEmpty()) {
      return pool.idle.poll();
    }
    Task oldest = pool.warming.iterator().next();
    pool.warming.remove(oldest);
    return oldest;
  }

  /** Uses the room that there is: for waiting jobs first, then for spares. */
  private void refill(Pool pool) {
    while (!pool.waiting.isEmpty() && pool.waiting.element().size() <= maxPods - pool.live) {
      List<Task> tasks = pool.waiting.remove();
      pool.live += tasks.size();
      tasks.forEach(run::admit);
    }
    while (pool.spare >= 0
        && pool.waiting.isEmpty()
        && pool.live < maxPods
        && pool.idle.size() + pool.warming.size() < minIdle) {
      Task spare = run.newSpare(roster.pods().get(pool.spare), pool.spare);
      pool.live++;
      pool.warming.add(spare);
      run.admit(spare);
    }
  }

  private boolean suits(Pool pool, Task task) {
    return task.job().gang() == null
        && pool.spareKind != null
        && pool.spareKind.equals(likeness(task.origin()));
  }

  private Pool poolOf(Task task) {
    return poolOfPod.get(task.origin());
  }

  private Likeness likeness(int origin) {
    Pod pod = roster.pods().get(origin);
    PodSpec spec = pod.spec();
    return new Likeness(
        pod.shape(),
        spec.namespace(),
        spec.priority(),
        spec.rules(),
        pod.pin(),
        run.launcher().workOf(origin));
  }
}
