package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.plugin.Filter;
import org.jspecify.annotations.Nullable;

/**
 * A queue that always binds the foremost request that fits, at a cost that does not grow with its
 * length.
 *
 * <p>Requests stand in {@link Line lines}, and between rounds no line fits. So a round tries only
 * new lines, those that a freed node has room for, and those whose rules look at other nodes.
 */
final class AnyFitQueue implements Discipline {

  private final Scheduler scheduler;
  private final List<Filter> farSighted;
  private final @Nullable Line[] podLines;
  private final Map<GangKey, Line> gangLines = new LinkedHashMap<>();
  private final LineIndex index;
  private final GangRoom gangRoom;
  private final Set<Line> gangs = new LinkedHashSet<>();
  private final Set<Line> coupled = new LinkedHashSet<>();
  private final List<Line> failed = new ArrayList<>();
  private final PriorityQueue<Line> awake =
      new PriorityQueue<>((a, b) -> Long.compare(a.order, b.order));
  private final PriorityQueue<Vacancy> vacancies =
      new PriorityQueue<>((a, b) -> Long.compare(a.notBefore, b.notBefore));
  private final boolean[] vacant;

  private record GangKey(List<EquivalenceClass> members, int quorum) {}

  /** A freed node, which has room for no indexed line before that order. */
  private record Vacancy(int node, long notBefore) {}

  AnyFitQueue(List<EquivalenceClass> classes, Scheduler scheduler) {
    this.scheduler = scheduler;
    farSighted =
        scheduler.profile().filters().stream()
            .filter(filter -> filter.scope() == Filter.Scope.CLUSTER)
            .toList();
    podLines = new Line[classes.size()];
    index = new LineIndex(classes);
    gangRoom = new GangRoom(scheduler);
    vacant = new boolean[scheduler.nodes().size()];
  }

  @Override
  public void add(Request request) {
    Line line = lineOf(request);
    line.requests.add(request);
    if (line.place == Line.Place.EMPTY || request.order() < line.order) {
      wake(line);
    }
  }

  @Override
  public void remove(Request request) {
    Line line = lineOf(request);
    line.requests.remove(request);
    wake(line);
  }

  @Override
  public void freed(int node) {
    gangRoom.freed(node);
    if (!vacant[node]) {
      vacant[node] = true;
      vacancies.add(new Vacancy(node, Long.MIN_VALUE));
    }
  }

  @Override
  public void serve(Binder binder) {
    if (!vacancies.isEmpty()) {
      wakeIf(coupled, line -> true);
      wakeIf(gangs, line -> couldUseVacancy(line) && gangRoom.mayHold(line));
    }
    for (Line line = next(); line != null; line = next()) {
      Request request = line.requests.first();
      if ((!line.gang || gangRoom.mayHold(line)) && binder.bind(request)) {
        line.requests.remove(request);
        wake(line);
        wakeIf(coupled, other -> other.helpedByOthers);
      } else if (isCoupled(line)) {
        line.place = Line.Place.COUPLED;
        coupled.add(line);
      } else {
        line.place = Line.Place.FAILED;
        failed.add(line);
      }
    }
    for (Line line : failed) {
      if (line.place == Line.Place.FAILED) {
        park(line);
      }
    }
    failed.clear();
  }

  @Override
  public List<Request> requests() {
    List<Request> all = new ArrayList<>();
    for (Line line : podLines) {
      if (line != null) {
        all.addAll(line.requests);
      }
    }
    gangLines.values().forEach(line -> all.addAll(line.requests));
    return all;
  }

  /** The foremost line that may fit. Freed nodes are asked no further ahead than is needed. */
  private @Nullable Line next() {
    while (!vacancies.isEmpty()
        && (awake.isEmpty() || vacancies.element().notBefore < awake.element().order)) {
      int node = vacancies.remove().node;
      Line line = index.firstFitting(scheduler.state(node));
      if (line == null) {
        vacant[node] = false;
      } else {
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

  /** Takes the line from wherever it is and, unless it is empty, has it tried. */
  private void wake(Line line) {
    switch (line.place) {
      case AWAKE -> awake.remove(line);
      case INDEXED -> index.remove(line);
      case GANG -> gangs.remove(line);
      case COUPLED -> coupled.remove(line);
      case EMPTY, FAILED -> {}
    }
    if (line.requests.isEmpty()) {
      line.place = Line.Place.EMPTY;
    } else {
      line.place = Line.Place.AWAKE;
      line.order = line.requests.first().order();
      awake.add(line);
    }
  }

  private void wakeIf(Set<Line> lines, Predicate<Line> mayFit) {
    if (!lines.isEmpty()) {
      lines.stream().filter(mayFit).toList().forEach(this::wake);
    }
  }

  private void park(Line line) {
    if (line.gang) {
      line.place = Line.Place.GANG;
      gangs.add(line);
    } else {
      line.place = Line.Place.INDEXED;
      index.add(line);
    }
  }

  private boolean couldUseVacancy(Line line) {
    for (Vacancy vacancy : vacancies) {
      if (line.couldUse(scheduler.state(vacancy.node))) {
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
      if (line.couldUse(scheduler.state(node))) {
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
    if (request.gang()) {
      List<EquivalenceClass> classes = request.classes();
      return gangLines.computeIfAbsent(
          new GangKey(classes, request.quorum()), key -> new Line(classes, key.quorum, true));
    }
    EquivalenceClass kind = request.classes().get(0);
    Line line = podLines[kind.id];
    if (line == null) {
      line = new Line(kind.alone, 1, false);
      podLines[kind.id] = line;
    }
    return line;
  }
}
