package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import org.gpusweep.engine.core.Remedy;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.Filter;
import org.jspecify.annotations.Nullable;

/**
 * A queue that always binds the foremost request that fits, at a cost that does not grow with its
 * length.
 *
 * <p>Requests stand in {@link Line lines}, and between rounds no line fits. So a round tries only
 * new lines, those that a freed node has room for, and those whose rules look at other nodes. A
 * gang also needs room for its quorum in the whole cluster. For a line that may preempt, the pods
 * of lower priority on a node count as room.
 */
final class AnyFitQueue implements Discipline {

  private final Run run;
  private final Scheduler scheduler;
  private final List<Filter> farSighted;
  private @Nullable Line[] podLines;
  private final Map<GangKey, Line> gangLines = new LinkedHashMap<>();
  private final Map<Ticket, Line> nominees = new LinkedHashMap<>();
  private final LineIndex index;

  /** Those of the indexed lines that may preempt. */
  private final LineIndex preemptors;

  private final GangRoom gangRoom;
  private final GangIndex shortGangs;
  private final Set<Line> gangs = new LinkedHashSet<>();
  private final Set<Line> coupled = new LinkedHashSet<>();
  private final List<Line> failed = new ArrayList<>();
  private final PriorityQueue<Line> awake =
      new PriorityQueue<>((a, b) -> Long.compare(a.order, b.order));
  private final PriorityQueue<Vacancy> vacancies =
      new PriorityQueue<>((a, b) -> Long.compare(a.notBefore, b.notBefore));

  /** The nodes that were freed, and have not been asked since. */
  private final boolean[] vacant;

  /** Whether a node was freed since the lines outside the index were last looked at. */
  private boolean stirred;

  /** There is room for no line of {@link #shortGangs} before this order. */
  private long gangsNotBefore = Long.MAX_VALUE;

  private record Ticket(long order, boolean gang) {}

  private record GangKey(List<EquivalenceClass> members, int quorum) {}

  /** A freed node, which has room for no indexed line before that order. */
  private record Vacancy(int node, long notBefore) {}

  AnyFitQueue(List<EquivalenceClass> classes, Run run) {
    this.run = run;
    scheduler = run.cluster().scheduler();
    farSighted =
        scheduler.profile().filters().stream()
            .filter(filter -> filter.scope() == Filter.Scope.CLUSTER)
            .toList();
    podLines = new Line[classes.size()];
    index = new LineIndex(classes);
    preemptors = new LineIndex(run.remedy() == null ? List.of() : classes);
    gangRoom = new GangRoom(run);
    shortGangs = new GangIndex(gangRoom, run);
    vacant = new boolean[scheduler.nodes().size()];
  }

  @Override
  public void add(Request request) {
    if (isNominated(request)) {
      Line own = new Line(request.classes(), request.quorum(), request.gang());
      own.nominated = true;
      nominees.put(new Ticket(request.order(), request.gang()), own);
    }
    Line line = lineOf(request);
    line.add(request);
    if (line.place == Line.Place.EMPTY || request.order() < line.order) {
      wake(line);
    }
  }

  @Override
  public void remove(Request request) {
    leave(lineOf(request), request);
  }

  @Override
  public void freed(int node) {
    stirred = true;
    shortGangs.freed(node);
    if (!vacant[node]) {
      vacant[node] = true;
      vacancies.add(new Vacancy(node, Long.MIN_VALUE));
    }
  }

  @Override
  public void serve(Binder binder) {
    for (Line line = next(); line != null; line = binder.isMakingRoom() ? null : next()) {
      Request request = line.first();
      if ((!line.gang || line.nominated || gangRoom.mayHold(line)) && binder.bind(request)) {
        leave(line, request);
        wakeIf(coupled, other -> other.helpedByOthers);
      } else if (isNominated(request) != line.nominated) {
        leave(line, request);
        add(request);
      } else if (binder.isMakingRoom()) {
        wake(line);
      } else if (!parkIfShort(line)) {
        boolean isCoupled = isCoupled(line);
        line.place = isCoupled ? Line.Place.COUPLED : Line.Place.FAILED;
        (isCoupled ? coupled : failed).add(line);
      }
    }
    parkFailed();
  }

  @Override
  public List<Request> requests() {
    List<Request> all = new ArrayList<>();
    for (Line line : podLines) {
      if (line != null) {
        line.addTo(all);
      }
    }
    gangLines.values().forEach(line -> line.addTo(all));
    nominees.values().forEach(line -> line.addTo(all));
    return all;
  }

  /** The foremost line that may fit. Freed nodes are asked no further ahead than is needed. */
  private @Nullable Line next() {
    if (stirred) {
      stirred = false;
      parkFailed();
      wakeIf(coupled, line -> true);
      wakeIf(
          gangs,
          line -> line.nominated ? mayMove(line) : couldUseVacancy(line) && gangRoom.mayHold(line));
      gangs.removeIf(this::parkIfShort);
      gangsNotBefore = Long.MIN_VALUE;
    }
    if (isDue(gangsNotBefore)) {
      Line line = shortGangs.first();
      gangsNotBefore = line == null ? Long.MAX_VALUE : line.order;
      if (line != null) {
        wake(line);
      }
    }
    while (!vacancies.isEmpty() && isDue(vacancies.element().notBefore)) {
      int node = vacancies.remove().node;
      vacant[node] = false;
      Line line = firstFor(node);
      if (line != null) {
        wake(line);
        vacancies.add(new Vacancy(node, line.order));
      }
    }
    Line first = awake.poll();
    if (first != null) {
      first.place = Line.Place.EMPTY;
    }
    return first;
  }

  private boolean isDue(long order) {
    return order < (awake.isEmpty() ? Long.MAX_VALUE : awake.element().order);
  }

  /** The foremost indexed line that has room on the node, or could make it. */
  private @Nullable Line firstFor(int node) {
    Line first = index.firstFitting(scheduler.state(node), Long.MAX_VALUE);
    Remedy remedy = run.remedy();
    if (remedy == null || !preemptors.hasBefore(first == null ? Long.MAX_VALUE : first.order)) {
      return first;
    }
    for (int priority : remedy.prioritiesOn(node)) {
      long before = Math.min((long) ~priority << 32, first == null ? Long.MAX_VALUE : first.order);
      if (preemptors.hasBefore(before)) {
        Line line = preemptors.firstFitting(remedy.cleared(node, priority + 1), before);
        first = line == null ? first : line;
      }
    }
    return first;
  }

  private void leave(Line line, Request request) {
    line.remove(request);
    if (line.nominated) {
      nominees.remove(new Ticket(request.order(), request.gang()));
    }
    wake(line);
  }

  private boolean isNominated(Request request) {
    Remedy remedy = run.remedy();
    return remedy != null && any(request, remedy::isNominated);
  }

  /** Whether a nominated request has no more victims to wait for, or may fit without them. */
  private boolean mayMove(Line line) {
    return !any(line.first(), Objects.requireNonNull(run.remedy())::awaitsVictims)
        || vacancies.stream().anyMatch(vacancy -> line.couldUse(scheduler.state(vacancy.node)));
  }

  private static boolean any(Request request, Predicate<Pod> test) {
    for (Task task : request.tasks()) {
      if (test.test(task.pod())) {
        return true;
      }
    }
    return false;
  }

  /** Takes the line from wherever it is and, unless it is empty, has it tried. */
  private void wake(Line line) {
    switch (line.place) {
      case AWAKE -> awake.remove(line);
      case INDEXED -> {
        index.remove(line);
        if (line.classes.get(0).preempts) {
          preemptors.remove(line);
        }
      }
      case SHORT -> shortGangs.remove(line);
      case GANG -> gangs.remove(line);
      case COUPLED -> coupled.remove(line);
      case EMPTY, FAILED -> {}
    }
    if (line.isEmpty()) {
      line.place = Line.Place.EMPTY;
    } else {
      line.place = Line.Place.AWAKE;
      line.order = line.first().order();
      awake.add(line);
    }
  }

  private void wakeIf(Set<Line> lines, Predicate<Line> mayFit) {
    if (!lines.isEmpty()) {
      lines.stream().filter(mayFit).toList().forEach(this::wake);
    }
  }

  private void parkFailed() {
    for (Line line : failed) {
      if (line.place == Line.Place.FAILED) {
        park(line);
      }
    }
    failed.clear();
  }

  private void park(Line line) {
    if (line.gang || line.nominated) {
      line.place = Line.Place.GANG;
      gangs.add(line);
    } else {
      line.place = Line.Place.INDEXED;
      index.add(line);
      if (line.classes.get(0).preempts) {
        preemptors.add(line);
      }
    }
  }

  private boolean parkIfShort(Line line) {
    boolean isShort = line.gang && !line.nominated && shortGangs.offer(line);
    line.place = isShort ? Line.Place.SHORT : line.place;
    return isShort;
  }

  private boolean couldUseVacancy(Line line) {
    for (Vacancy vacancy : vacancies) {
      if (line.couldHave(vacancy.node, run)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a node with room may be closed to the line by pods on other nodes. */
  private boolean isCoupled(Line line) {
    if (farSighted.isEmpty() || !(line.helpedByOthers || hasFarSightedCheck(line))) {
      return false;
    }
    for (int node = 0; node < vacant.length; node++) {
      if (line.couldHave(node, run)) {
        return true;
      }
    }
    return false;
  }

  private boolean hasFarSightedCheck(Line line) {
    for (EquivalenceClass kind : line.classes) {
      for (Filter filter : farSighted) {
        if (filter.check(kind.example) != null) {
          return true;
        }
      }
    }
    return false;
  }

  private Line lineOf(Request request) {
    Line own =
        nominees.isEmpty() ? null : nominees.get(new Ticket(request.order(), request.gang()));
    if (own != null) {
      return own;
    }
    if (request.gang()) {
      List<EquivalenceClass> classes = request.classes();
      return gangLines.computeIfAbsent(
          new GangKey(classes, request.quorum()), key -> new Line(classes, key.quorum, true));
    }
    EquivalenceClass kind = request.classes().get(0);
    if (kind.id >= podLines.length) {
      podLines = Arrays.copyOf(podLines, 2 * kind.id + 1);
    }
    Line line = podLines[kind.id];
    if (line == null) {
      line = new Line(kind.alone, 1, false);
      podLines[kind.id] = line;
    }
    return line;
  }
}
