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
import org.gpusweep.engine.scenario.ScenarioKeys;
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
                  whole("seq", Event::seq),
                  text("phase", Event::phase),
                  text("event", row -> Type.wordOf(row.kind())),
                  text("pod", row -> row.pod().name()),
                  text("namespace", row -> row.pod().namespace()),
                  text("node", Event::node),
                  text("gpus", row -> Placement.text(row.devices())),
                  whole("allocated_milli", Event::allocatedMilli),
                  number("fragmented_milli", Event::fragmentedMilli),
                  text("reason", Event::reason),
                  number("time_s", row -> row.timeMs() < 0 ? Double.NaN : row.timeMs() / 1000.0),
                  text("claimed", Event::claimedNames)))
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
      run.listen(new Recorder(run, events, ScenarioKeys.CLOCK.isMet(settings)));
    }
  }

  private record Recorder(Run run, List<Event> events, boolean timed) implements Listener {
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
      Pod pod = task.isSteered() ? task.pod() : task.arrival().pod();
      add(
          Event.Kind.ARRIVE,
          pod,
          null,
          reason.isEmpty() ? run.cluster().whyUnplaced(pod, run.remedy()) : reason);
    }

    @Override
    public void stopped(Task task, Cause cause) {
      Placement from = task.placement();
      switch (cause) {
        case FINISHED -> add(Event.Kind.LEAVE, from.pod(), null, "");
        case EVICTED, DRAINED -> add(Event.Kind.EVICT, from.pod(), from, "");
        case FAILED -> add(Event.Kind.FAIL, from.pod(), from, "");
        case SUSPENDED -> add(Event.Kind.PREEMPT, from.pod(), from, "");
        case PREEMPTED ->
            add(Event.Kind.PREEMPT, from.pod(), from, Event.PREEMPTED_BY + task.preemptedBy());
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
              timed ? run.clock().nowMs() : -1,
              run.phase(),
              kind,
              pod,
              place == null ? "" : cluster.nodeOf(place),
              place == null ? List.of() : cluster.gpusOf(place),
              place == null ? List.of() : cluster.claimedBy(place),
              cluster.allocatedMilli(),
              cluster.fragmentedMilli(),
              reason));
    }
  }
}
