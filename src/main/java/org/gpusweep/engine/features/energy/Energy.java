package org.gpusweep.engine.features.energy;

import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.features.NodeMeter;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;

/** The energy that a queued replay takes. */
public final class Energy implements Feature {
  public static final Table<Double> FIGURES =
      Table.inRuns(List.of(Column.<Double>number("energy_kwh", kwh -> kwh).inSummary()));

  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES);
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    NodeDraw draw = NodeDraw.of(run.cluster());
    if (draw != null) {
      NodeMeter meter =
          new NodeMeter(run, 1, (node, state, watts) -> watts[0] = draw.of(node, state));
      run.listen(meter);
      run.afterFirstPass(() -> run.result().put(FIGURES, List.of(meter.close()[0] / 1000)));
    }
  }
}
