package org.gpusweep.engine.features.failures;

import static org.gpusweep.engine.spec.Column.whole;

import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Time;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Outages;

/** Takes nodes down during a queued replay. */
public final class NodeFailures implements Feature {
  public static final Key<Input<Outages>> TRACE =
      Key.optional(
          "failures.trace",
          Type.input(Outages.class),
          "A CSV file of node, down_time and up_time.");
  static final Key<Time> EVERY =
      Key.optional(
          "failures.every",
          Type.time(),
          "The time for which a node is up before it fails, such as exponential(30d).");
  static final Key<Time> REPAIR =
      Key.of("failures.repair", Type.time(), Time.ZERO, "The time for which it is then down.")
          .needsAnyOf(EVERY);

  private static final Need ON = Need.anyOf(TRACE, EVERY);

  public static final Table<Downtime> FIGURES =
      Table.inRuns(
          List.of(
              whole("node_failures", Downtime::failures),
              Column.<Downtime>number("nodes_down_mean_pct", Downtime::nodesDownPct).inSummary(),
              whole("pods_stopped", Downtime::podsStopped)));

  /** Over the measured time. */
  public record Downtime(long failures, double nodesDownPct, long podsStopped) {}

  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(TRACE, EVERY, REPAIR);
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES);
  }

  @Override
  public List<Objective> objectives() {
    return List.of(Objective.byCompletion(ON));
  }

  @Override
  public void check(Settings settings, Population pods) {
    Time every = settings.find(EVERY);
    if (every != null && every.isZero()) {
      throw new InputException("failures.every: must be above 0");
    }
    Outages recorded = settings.contents(TRACE);
    if (recorded != null) {
      RecordedOutages.check(recorded, settings.cluster());
    }
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    if (!ON.isMet(settings)) {
      return;
    }
    if (run.cluster().presence().isElastic()) {
      run.warn("failures: only the cluster's own nodes fail, and none that the autoscaler buys");
    }
    DownNodes nodes = new DownNodes(run, replay.arrivals());
    run.listen(nodes);
    Outages recorded = settings.contents(TRACE);
    if (recorded != null) {
      RecordedOutages.start(recorded, replay.arrivals().originMs(), run, nodes);
    }
    Time every = settings.find(EVERY);
    if (every != null) {
      new DrawnOutages(every, settings.get(REPAIR), run, nodes)
          .start(replay.arrivals().expectedSpanMs());
    }
    run.afterFirstPass(() -> run.result().put(FIGURES, List.of(nodes.figures())));
  }
}
