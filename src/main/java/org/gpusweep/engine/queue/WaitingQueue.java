package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.engine.core.Job;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Queue;
import org.gpusweep.engine.core.Remedy;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.engine.spec.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Keeps pods until a {@link Discipline} lets them be bound. A gang waits as one, from its quorum.
 */
final class WaitingQueue implements Queue, Discipline.Binder {

  private final Run run;
  private final Catalog catalog;
  private final Discipline discipline;

  private final Map<Job, Gathering> gangs = new LinkedHashMap<>();

  /** Gangs that have gained a member since the queue was last served. */
  private final Set<Gathering> grown = new LinkedHashSet<>();

  /** Stopping a pod adds to the queue, so victims are stopped only between two rounds. */
  private @Nullable Runnable eviction;

  /** The members of a gang that have reached the scheduler. */
  private static final class Gathering {
    final List<Task> tasks = new ArrayList<>();

    /** What stands for them in the discipline. */
    @Nullable Request request;
  }

  WaitingQueue(Settings settings, Catalog catalog, Run run) {
    this.run = run;
    this.catalog = catalog;
    discipline = Disciplines.of(settings, catalog, run);
  }

  @Override
  public @Nullable String refusal(Task task) {
    return catalog.refusal(task);
  }

  @Override
  public void add(Task task) {
    Remedy remedy = run.remedy();
    if (remedy != null
        && !task.isSpare()
        && task.arrival().suffix() < 0
        && !task.job().wasStopped()) {
      remedy.expect(task.pod());
    }
    if (task.job().isGathering()) {
      Gathering gang = gangs.computeIfAbsent(task.job(), job -> new Gathering());
      gang.tasks.add(task);
      if (gang.tasks.size() >= task.job().quorum()) {
        grown.add(gang);
      }
    } else {
      discipline.add(catalog.request(task));
    }
  }

  @Override
  public void remove(Task task) {
    Gathering gang = gangs.get(task.job());
    if (gang != null && gang.tasks.contains(task)) {
      leave(gang, task);
    } else {
      discipline.remove(catalog.request(task));
    }
    Remedy remedy = run.remedy();
    if (remedy != null) {
      remedy.forget(task.pod());
    }
  }

  @Override
  public void freed(int node) {
    discipline.freed(node);
  }

  @Override
  public void serve() {
    // A discipline that suspends a gang makes it gather again.
    do {
      if (eviction != null) {
        eviction.run();
        eviction = null;
      }
      if (!grown.isEmpty()) {
        requestGangs();
      }
      discipline.serve(this);
    } while (!grown.isEmpty() || eviction != null);
  }

  @Override
  public List<Task> waiting() {
    List<Task> tasks = new ArrayList<>();
    gangs.values().forEach(gang -> tasks.addAll(gang.tasks));
    discipline.requests().stream()
        .filter(request -> !request.gang())
        .forEach(request -> tasks.addAll(request.tasks()));
    return tasks;
  }

  @Override
  public String whyWaiting(Task task) {
    if (run.cluster().scheduler().select(task.pod()) < 0) {
      return "";
    }
    return task.job().isGathering()
        ? "it fits, but its gang could not be bound"
        : "it fits, but the head of the fifo queue does not";
  }

  @Override
  public boolean couldBind() {
    Set<Object> tried = new HashSet<>();
    return discipline.candidates().stream()
        .anyMatch(
            request ->
                tried.add(request.kind())
                    && (GangBinder.wouldBind(request.quorum(), request.pods(), run.cluster())
                        || (run.remedy() != null
                            && run.remedy().wouldHelp(request.pods(), request.quorum()))));
  }

  private void leave(Gathering gang, Task task) {
    if (gang.request != null) {
      discipline.remove(gang.request);
      gang.request = null;
    }
    gang.tasks.remove(task);
    if (gang.tasks.size() >= task.job().quorum()) {
      grown.add(gang);
    } else {
      grown.remove(gang);
    }
    if (gang.tasks.isEmpty()) {
      gangs.remove(task.job());
    }
  }

  private void requestGangs() {
    for (Gathering gang : grown) {
      if (gang.request != null) {
        discipline.remove(gang.request);
      }
      gang.request = catalog.request(gang.tasks);
      discipline.add(gang.request);
    }
    grown.clear();
  }

  @Override
  public boolean isMakingRoom() {
    return eviction != null;
  }

  @Override
  public boolean bind(Request request) {
    if (eviction != null) {
      return false;
    }
    if (bindAsItIs(request)) {
      return true;
    }
    Remedy remedy = run.remedy();
    eviction = remedy == null ? null : remedy.plan(request.pods(), request.quorum());
    return false;
  }

  private boolean bindAsItIs(Request request) {
    List<Task> tasks = request.tasks();
    if (!request.gang()) {
      return run.place(tasks.get(0));
    }
    @Nullable Placement[] placements;
    try (Trial trial = new Trial(run.cluster())) {
      placements = GangBinder.placeAtLeast(request.quorum(), request.pods(), trial, run::trying);
      if (placements == null) {
        return false;
      }
      trial.commit();
    }
    bindAt(request, placements);
    return true;
  }

  @Override
  public void bindAt(Request request, @Nullable Placement[] placements) {
    List<Task> tasks = request.tasks();
    gangs.remove(tasks.get(0).job());
    for (int i = 0; i < placements.length; i++) {
      Placement placement = placements[i];
      if (placement == null) {
        discipline.add(catalog.request(tasks.get(i)));
      } else {
        run.bind(tasks.get(i), placement);
      }
    }
  }
}
