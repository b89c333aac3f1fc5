package org.gpusweep.engine.features.curves;

import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.whole;

import java.util.List;
import java.util.Objects;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.Pod;

/** Notes the cluster after every event of a first pass that has no clock. */
public final class Curves implements Feature {
  public static final Table<Curve.Point> TABLE =
      Table.of(
          "curves",
          List.of(
              whole("arrived_pct", Curve.Point::arrivedPct),
              number("allocated_pct", Curve.Point::allocatedPct),
              number("fragmented_pct", Curve.Point::fragmentedPct),
              number("fragmented_idle_pct", Curve.Point::fragmentedIdlePct)));

  @Override
  public List<Table<?>> tables() {
    return List.of(TABLE);
  }

  @Override
  public void install(Settings settings, Run run) {
    if (!ScenarioKeys.CLOCK.isMet(settings)) {
      Recorder recorder = new Recorder(run);
      long targetPct =
          Math.round(100 * Objects.requireNonNullElse(settings.find(ScenarioKeys.INFLATION), 0.0));
      run.listen(recorder);
      run.afterFirstPass(() -> run.result().put(TABLE, recorder.close().points(targetPct)));
    }
  }

  private static final class Recorder implements Listener {
    private final Run run;

    private Curve curve;
    private boolean over;

    Recorder(Run run) {
      this.run = run;
      curve = new Curve(run.cluster().capacityMilli());
    }

    /** Resident pods count as one event, once all are seated. */
    @Override
    public void seated(Task task) {
      curve = new Curve(run.cluster().capacityMilli());
      note();
    }

    @Override
    public void deferred(Task task) {
      note();
    }

    @Override
    public void bound(Task task) {
      note();
    }

    @Override
    public void unplaced(Task task, String reason) {
      note();
    }

    @Override
    public void stopped(Task task, Cause cause) {
      note();
    }

    @Override
    public void missed(Pod pod) {
      note();
    }

    Curve close() {

      over = true;
      return curve;
    }

    private void note() {
      if (!over) {

        curve.note(
            run.arrivedMilli(), run.cluster().allocatedMilli(), run.cluster().fragmentedMilli());
      }
    }
  }
}
