package org.gpusweep.engine.queue;

import java.util.List;
import java.util.function.Consumer;
import org.gpusweep.engine.core.ElasticNodes;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.scenario.EventArrivals;
import org.gpusweep.engine.scenario.ListArrivals;
import org.gpusweep.engine.scenario.Order;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.engine.scenario.Residents;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.TimedArrivals;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Pod;

/** Plays a scenario's pods on a run: the replay mode is a choice of arrivals and of a queue. */
public final class FirstPass {
  private FirstPass() {}

  /**
   * Seats the residents, places the DaemonSet pods, and then plays the workload.
   *
   * @param starting is told when a clock is about to start
   */
  public static void play(
      Settings settings, Scenario scenario, Run run, Consumer<Replay> starting) {
    ReplayMode mode = settings.get(ScenarioKeys.REPLAY);
    Residents.seat(scenario.residents(), run);
    run.play(
        new ListArrivals(scenario.daemons()),
        new DroppingQueue(run, scenario.daemons(), mode != ReplayMode.QUEUED));
    if (mode == ReplayMode.QUEUED) {
      UnplacedWarnings warnings = new UnplacedWarnings(run);
      run.listen(warnings);
      TimedArrivals arrivals = TimedArrivals.of(settings, scenario, run);
      ElasticNodes elastic = new ElasticNodes(run);
      Catalog catalog = elastic.withAll(() -> new Catalog(arrivals.roster(), run));
      starting.accept(new Replay(arrivals, catalog::couldEverFit));
      run.play(arrivals, elastic.withAll(() -> new WaitingQueue(settings, catalog, run)));
      warnings.warn();
    } else {
      boolean fill = mode == ReplayMode.FILL;
      boolean shuffled = settings.get(ScenarioKeys.ORDER) == Order.SHUFFLED;
      List<Pod> pods = shuffled ? BatchGangs.together(scenario.arrivals()) : scenario.arrivals();
      run.play(
          fill ? new ListArrivals(pods) : new EventArrivals(pods),
          new DroppingQueue(run, pods, fill));

      if (settings.find(ScenarioKeys.INFLATION) != null) {
        Caveats.warnOfQuotas(scenario.originals(), run);
      }
      Caveats.warnOfPreemption(() -> run.outcome().unplaced(), run.cluster().placements(), run);
    }
  }
}
