package org.gpusweep.engine.features.cost;

import java.util.List;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.features.NodeMeter;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;

/** The node-hours of a queued replay, and what they cost. */
public final class Bill implements Feature {
  public static final Table<Double> HOURS =
      Table.inRuns(List.of(Column.<Double>number("node_hours", hours -> hours).inSummary()));

  public static final Table<Money> FIGURES =
      Table.inRuns(
          List.of(
              Column.<Money>number("cost", Money::total).inSummary(),
              Column.number("cost_allocated", Money::allocated),
              Column.number("cost_usable", Money::usable),
              Column.number("cost_stranded", Money::stranded),
              Column.number("cost_booting", Money::booting)));

  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(HOURS, FIGURES);
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    NodeTime time = new NodeTime(run);
    run.listen(time);
    run.afterFirstPass(() -> run.result().put(HOURS, List.of(time.nodeMs / 3_600_000)));
    PricedNodes nodes = PricedNodes.of(settings, run);
    if (nodes != null) {
      NodeMeter meter = new NodeMeter(run, PricedNodes.PARTS, nodes);
      run.listen(meter);
      run.afterFirstPass(() -> run.result().put(FIGURES, List.of(Money.of(meter.close()))));
    }
  }

  private static final class NodeTime implements Listener {
    private final Run run;
    double nodeMs;

    NodeTime(Run run) {
      this.run = run;
    }

    @Override
    public void elapsing(long untilMs, boolean measured) {
      nodeMs += measured ? (double) run.cluster().paidNodes() * (untilMs - run.clock().nowMs()) : 0;
    }

    @Override
    public void outlasts(int node, long bootingMs, long idleMs) {
      nodeMs += bootingMs + idleMs;
    }
  }
}
