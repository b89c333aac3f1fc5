package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Remedy;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.engine.scenario.Roster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/**
 * The gangs of a batch in which nothing waits for room. A gang is tried when its quorum has come,
 * and again with each further member. Once it is bound, the rest go one by one.
 */
final class BatchGangs {
  /** The largest pods are the hardest to seat. */
  private static final Comparator<Task> LARGEST_FIRST =
      Comparator.comparing(Task::shape, EquivalenceClass.LARGEST_SHAPE_FIRST);

  private final Run run;
  private final Map<String, Assembling> unbound = new LinkedHashMap<>();

  private static final class Assembling {
    final GangPlan plan;
    final List<Task> tasks = new ArrayList<>();
    int arrived;

    Assembling(GangPlan plan) {
      this.plan = plan;
    }
  }

  BatchGangs(List<Pod> batch, Run run) {
    this.run = run;
    List<Pod> members = new ArrayList<>();
    for (Pod pod : batch) {
      if (!pod.spec().gang().name().isEmpty()) {
        members.add(new Pod(pod.name(), pod.shape(), pod.spec(), PodTimes.NONE, pod.pin()));
      }
    }
    if (!members.isEmpty()) {
      for (GangPlan plan : new Roster(members, run.cluster().placements()).gangs()) {
        unbound.put(members.get(plan.members().get(0)).spec().gang().name(), new Assembling(plan));
      }
    }
  }

  /**
   * The shuffled pods, with each gang's members moved to the place of the first of them by name. A
   * gang would otherwise be whole only near the end, when the room is gone.
   */
  static List<Pod> together(List<Pod> shuffled) {
    Map<String, List<Pod>> gangs = new HashMap<>();
    for (Pod pod : shuffled) {
      if (!pod.spec().gang().name().isEmpty()) {
        gangs.computeIfAbsent(pod.spec().gang().name(), first -> new ArrayList<>()).add(pod);
      }
    }
    if (gangs.isEmpty()) {
      return shuffled;
    }
    gangs.values().forEach(members -> members.sort(Pod.BY_NAME));
    List<Pod> pods = new ArrayList<>(shuffled.size());
    for (Pod pod : shuffled) {
      List<Pod> members = gangs.getOrDefault(pod.spec().gang().name(), List.of(pod));
      if (Pod.BY_NAME.compare(members.get(0), pod) == 0) {
        pods.addAll(members);
      }
    }
    return pods;
  }

  /**
   * Takes the pod, unless it is in no gang that has yet to be bound.
   *
   * @param mayWait whether a gang that needs other pods is tried again when the batch is over
   */
  boolean takes(Task task, boolean mayWait) {
    Assembling gang = unbound.isEmpty() ? null : unbound.get(nameOf(task));
    if (gang == null) {
      return false;
    }
    // The draw that scheduling a pod makes, so that the stream goes on as it would without gangs.
    run.random().below(100);
    gang.tasks.add(task);
    boolean complete = ++gang.arrived == gang.plan.members().size();
    if (bind(gang)) {
      return true;
    }
    if (complete && !(mayWait && needsOthers(gang))) {
      giveUp(gang);
    } else {
      run.tell(listener -> listener.deferred(task));
    }
    return true;
  }

  void remove(Task task) {
    Assembling gang = unbound.get(nameOf(task));
    if (gang != null) {
      gang.tasks.remove(task);
    }
  }

  /** Tries those again that need other pods, and says whether one was bound. */
  boolean retry() {
    return List.copyOf(unbound.values()).stream().anyMatch(gang -> needsOthers(gang) && bind(gang));
  }

  void giveUpAll() {
    List.copyOf(unbound.values()).forEach(this::giveUp);
  }

  private boolean bind(Assembling gang) {
    if (gang.tasks.size() < gang.plan.quorum()) {
      return false;
    }
    List<Task> tasks = gang.tasks.stream().sorted(LARGEST_FIRST).toList();
    List<Pod> pods = tasks.stream().map(Task::pod).toList();
    @Nullable Placement[] placements;
    try (Trial trial = new Trial(run.cluster())) {
      placements = GangBinder.placeAtLeast(gang.plan.quorum(), pods, trial, run::trying);
      if (placements != null) {
        trial.commit();
      }
    }
    if (placements == null) {
      Remedy remedy = run.remedy();
      Runnable eviction = remedy == null ? null : remedy.plan(pods, gang.plan.quorum());
      if (eviction == null) {
        return false;
      }
      eviction.run();
      return bind(gang);
    }
    unbound.remove(nameOf(tasks.get(0)));
    for (int i = 0; i < placements.length; i++) {
      Placement placement = placements[i];
      if (placement == null) {
        run.giveUp(tasks.get(i), "");
      } else {
        run.bind(tasks.get(i), placement);
      }
    }
    return true;
  }

  /** A member that fits nowhere even by itself has the scheduler's reason. */
  private void giveUp(Assembling gang) {
    for (Task task : gang.tasks) {
      unbound.remove(nameOf(task));
      String reason =
          gang.plan.refusal().isEmpty()
              ? "the gang does not fit as a whole: %s pods of %s must start together"
                  .formatted(gang.plan.quorum(), nameOf(task))
              : gang.plan.refusal();
      run.trying(task.pod());
      run.giveUp(task, run.cluster().scheduler().fitsAnywhere(task.pod()) ? reason : "");
    }
  }

  private static boolean needsOthers(Assembling gang) {
    return gang.tasks.stream().anyMatch(task -> task.pod().spec().rules().waitsForOtherPods());
  }

  private static String nameOf(Task task) {
    return task.pod().spec().gang().name();
  }
}
