package org.gpusweep.engine.queue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.gpusweep.engine.core.Inflation;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.jspecify.annotations.Nullable;

/** The admission stage: pools with a maximum of live pods and a minimum of idle ones. */
final class Pools {
  private final QueueSettings.Pool settings;
  private final Map<Object, Pool> pools = new LinkedHashMap<>();
  private final Map<String, Pool> poolOfGang = new HashMap<>();
  private final Consumer<Task> admit;
  private final Function<Template, Task> newSpare;

  /** What makes pods stand in for one another. Labels are left out, as replicas differ in them. */
  private record Likeness(
      PodShape shape, String namespace, int priority, PodRules rules, Pin pin, Needs needs) {
    static Likeness of(Template template) {
      Pod pod = template.pod();
      PodSpec spec = pod.spec();
      return new Likeness(
          pod.shape(),
          spec.namespace(),
          spec.priority(),
          spec.rules(),
          pod.pin(),
          template.needs());
    }
  }

  private static final class Pool {
    final Deque<List<Task>> waiting = new ArrayDeque<>();
    final Deque<Task> idle = new ArrayDeque<>();
    final Set<Task> warming = new LinkedHashSet<>();
    final Map<Likeness, Integer> kinds = new HashMap<>();

    /** Its most common pod outside gangs, which its spares are copies of. */
    @Nullable Template spare;

    @Nullable Likeness spareKind;
    int live;
  }

  /**
   * Pools for these pods.
   *
   * @param admit is given each pod that may now be created
   * @param newSpare makes a pod without a job
   */
  Pools(
      QueueSettings.Pool settings,
      List<Template> templates,
      Consumer<Task> admit,
      Function<Template, Task> newSpare) {
    this.settings = settings;
    this.admit = admit;
    this.newSpare = newSpare;
    for (Template template : settings.isOn() ? templates : List.<Template>of()) {
      Pool pool = poolOf(template);
      if (settings.minIdle() > 0
          && template.gangName().isEmpty()
          && template.ask().outlook != Ask.Outlook.NEVER) {
        Likeness kind = Likeness.of(template);
        int count = pool.kinds.merge(kind, 1, Integer::sum);
        if (pool.spareKind == null || count > pool.kinds.getOrDefault(pool.spareKind, 0)) {
          pool.spare = template;
          pool.spareKind = kind;
        }
      }
    }
    if ((long) settings.minIdle() * pools.size() > Inflation.MAX_PODS) {
      throw new InputException(
          "pool.min_idle: %s pools would keep more than the limit of %s idle pods"
              .formatted(pools.size(), Inflation.MAX_PODS));
    }
  }

  /** Launches every pool's spares. */
  void open() {
    pools.values().forEach(this::refill);
  }

  /** Whether a pool keeps idle pods that some of its jobs cannot use. */
  boolean anyMixed() {
    return pools.values().stream().anyMatch(pool -> pool.kinds.size() > 1);
  }

  /** Whether the job, with the rest of its gang, could ever be admitted. */
  boolean couldAdmit(Job job) {
    if (!settings.isOn()) {
      return true;
    }
    Pool pool = poolOf(job.template());
    int room = settings.maxPods() - (pool.spare == null ? 0 : settings.minIdle());
    return (job.gang() == null ? 1 : job.gang().plan.quorum()) <= room || suits(pool, job);
  }

  /** Hands over a spare that suits the job, a ready one if possible. Then call {@link #refill}. */
  @Nullable Task spareFor(Job job) {
    if (settings.minIdle() == 0) {
      return null;
    }
    Pool pool = poolOf(job.template());
    if (!suits(pool, job)) {
      return null;
    }
    if (!pool.idle.isEmpty() || pool.warming.isEmpty()) {
      return pool.idle.poll();
    }
    Task oldest = pool.warming.iterator().next();
    pool.warming.remove(oldest);
    return oldest;
  }

  /**
   * Admits the pod when its pool has room. A gang's quorum asks as one, lest two gangs deadlock.
   */
  void ask(Task task) {
    if (!settings.isOn()) {
      admit.accept(task);
      return;
    }
    Pool pool = poolOf(task.template);
    Group gang = task.gang();
    if (gang == null || gang.admitted || settings.maxPods() == QueueSettings.UNLIMITED) {
      pool.waiting.add(List.of(task));
    } else {
      gang.held.add(task);
      if (gang.held.size() == gang.plan.quorum()) {
        gang.admitted = true;
        pool.waiting.add(gang.held);
      }
    }
    refill(pool);
  }

  void becameIdle(Task spare) {
    Pool pool = poolOf(spare.template);
    pool.warming.remove(spare);
    pool.idle.add(spare);
  }

  void left(Task task) {
    if (settings.isOn()) {
      Pool pool = poolOf(task.template);
      pool.live--;
      refill(pool);
    }
  }

  void refill(Template member) {
    refill(poolOf(member));
  }

  /** The pods that still wait for room. */
  List<Task> waiting() {
    return pools.values().stream()
        .flatMap(pool -> pool.waiting.stream())
        .flatMap(List::stream)
        .toList();
  }

  /** Uses the room that there is: for waiting jobs first, then for spares. */
  private void refill(Pool pool) {
    while (!pool.waiting.isEmpty()
        && pool.waiting.element().size() <= settings.maxPods() - pool.live) {
      List<Task> tasks = pool.waiting.remove();
      pool.live += tasks.size();
      tasks.forEach(admit);
    }
    while (pool.spare != null
        && pool.waiting.isEmpty()
        && pool.live < settings.maxPods()
        && pool.idle.size() + pool.warming.size() < settings.minIdle()) {
      Task spare = newSpare.apply(pool.spare);
      pool.live++;
      pool.warming.add(spare);
      admit.accept(spare);
    }
  }

  private static boolean suits(Pool pool, Job job) {
    return job.template().gangName().isEmpty()
        && pool.spareKind != null
        && pool.spareKind.equals(Likeness.of(job.template()));
  }

  /** A gang belongs to the pool of its first member. */
  private Pool poolOf(Template template) {
    return template.gangName().isEmpty()
        ? ownPoolOf(template)
        : poolOfGang.computeIfAbsent(template.gangName(), name -> ownPoolOf(template));
  }

  private Pool ownPoolOf(Template template) {
    Object key =
        switch (settings.per()) {
          case WORKLOAD -> "";
          case NAMESPACE -> template.pod().namespace();
          case TEMPLATE -> Likeness.of(template);
        };
    return pools.computeIfAbsent(key, unused -> new Pool());
  }
}
