package org.gpusweep.engine.features.energy;

import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;

/** What the cluster draws during and after a first pass without a clock. */
public final class PowerFigures implements Feature {
  public static final Table<Double> FIGURES =
      Table.inRuns(List.of(Column.<Double>number("power_watts", watts -> watts)));

  static final Table<PowerCurve.Point> CURVE =
      Table.<PowerCurve.Point>of(
              "power_curves",
              List.of(
                  Column.whole("arrived_pct", PowerCurve.Point::arrivedPct),
                  Column.number("power_watts", PowerCurve.Point::watts)))
          .onlyIfKept();

  @Override
  public Need need() {
    return new Need("replay: fill or events", ScenarioKeys.CLOCK.test().negate());
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES, CURVE);
  }

  @Override
  public void install(Settings settings, Run run) {
    NodeDraw draw = NodeDraw.of(run.cluster());
    if (draw == null) {
      if (run.result().keeps(CURVE)) {
        Power.warnOfLack(settings, run, "power_curves has no rows");
      }
      return;
    }
    run.afterFirstPass(() -> run.result().put(FIGURES, List.of(draw.total())));
    if (run.result().keeps(CURVE)) {
      PowerCurve curve = new PowerCurve(run, draw);
      run.listen(curve);
      run.afterFirstPass(() -> run.result().put(CURVE, curve.points()));
    }
  }
}
