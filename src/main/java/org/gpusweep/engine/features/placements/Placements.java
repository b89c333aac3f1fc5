package org.gpusweep.engine.features.placements;

import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;
import static org.gpusweep.engine.spec.Column.whole;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Keeps every event of a run, on request. */
public final class Placements implements Feature {
  public static final Table<Event> TABLE =
      Table.<Event>of(
              "placements",
              List.of(
                  whole("seq", Event::seq, "The event's place in the run, from 0."),
                  text("phase", Event::phase, "The phase."),
                  text(
                      "event",
                      row -> Type.wordOf(row.kind()),
                      "resident, arrive, leave, evict or fail."),
                  text("pod", row -> row.pod().name(), "The pod's name."),
                  text("namespace", row -> row.pod().namespace(), "Its namespace."),
                  text("node", Event::node, "Its node, if it has one."),
                  text(
                      "gpus",
                      row -> Placement.text(row.devices()),
                      "Its devices' indices, joined by -."),
                  whole(
                      "allocated_milli",
                      Event::allocatedMilli,
                      "The cluster's allocated GPU milli after the event."),
                  number(
                      "fragmented_milli",
                      Event::fragmentedMilli,
                      "The cluster's fragmented GPU milli after the event."),
                  text("reason", Event::reason, "Why the pod was not placed.")))
          .onlyIfKept();

  @Override
  public List<Table<?>> tables() {
    return List.of(TABLE);
  }

  @Override
  public void install(Settings settings, Run run) {
    if (run.result().keeps(TABLE)) {
      List<Event> events = new ArrayList<>();
      run.result().put(TABLE, events);
      run.listen(new Recorder(run, events));
    }
  }

  private record Recorder(Run run, List<Event> events) implements Listener {
    @Override
    public void seated(Task task) {
      add(Event.Kind.RESIDENT, task.pod(), task.placement(), "");
    }

    @Override
    public void bound(Task task) {
      add(Event.Kind.ARRIVE, task.pod(), task.placement(), "");
    }

    @Override
    public void unplaced(Task task, String reason) {
      Pod pod = task.arrival().pod();
      add(Event.Kind.ARRIVE, pod, null, reason.isEmpty() ? run.cluster().whyUnplaced(pod) : reason);
    }

    @Override
    public void stopped(Task task, Cause cause) {
      Placement from = task.placement();
      switch (cause) {
        case FINISHED -> add(Event.Kind.LEAVE, from.pod(), null, "");
        case EVICTED -> add(Event.Kind.EVICT, from.pod(), from, "");
        case FAILED -> add(Event.Kind.FAIL, from.pod(), from, "");
        case WITHDRAWN -> {}
      }
    }

    @Override
    public void missed(Pod pod) {
      add(Event.Kind.LEAVE, pod, null, "");
    }

    private void add(Event.Kind kind, Pod pod, @Nullable Placement place, String reason) {
      LiveCluster cluster = run.cluster();
      events.add(
          new Event(
              events.size(),
              run.phase(),
              kind,
              pod,
              place == null ? "" : cluster.nodeOf(place),
              place == null ? List.of() : place.deviceList(),
              cluster.allocatedMilli(),
              cluster.fragmentedMilli(),
              reason));
    }
  }
}
