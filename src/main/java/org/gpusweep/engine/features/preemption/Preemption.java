package org.gpusweep.engine.features.preemption;

import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.queue.Disciplines;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.Durations;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.model.InputException;

/** Lets a pod that fits nowhere take the room of pods of lower priority, in every replay mode. */
public final class Preemption implements Feature {
  /** The values of {@link #KEY}. */
  public enum Mode {
    NONE,
    PRIORITY
  }

  public static final Key<Mode> KEY =
      Key.derived(
          "preemption",
          Type.word(Mode.class),
          values -> values.placesManifests() && suitsQueue(values) ? Mode.PRIORITY : Mode.NONE,
          "priority for manifests, else none",
          "priority: a pod that fits nowhere evicts pods of lower priority, as kube-scheduler does. Or none.");

  private static final Need ON =
      new Need("preemption: priority", settings -> settings.get(KEY) == Mode.PRIORITY);

  private static final Key<Long> EXIT_TIME =
      Key.of(
              "exit_time",
              Type.millis(0),
              0L,
              "How long a victim of preemption holds its resources, at most its grace period.")
          .needs(
              ScenarioKeys.CLOCK.and(
                  new Need(
                      "preemption: priority or Kueue",
                      settings -> ON.isMet(settings) || settings.kueue().hasQueues())));

  public static final Table<Casualties> FIGURES =
      Table.inRuns(
          List.of(
              Column.<Casualties>whole("pods_preempted", Casualties::preempted),
              Column.<Casualties>whole("pods_lost", Casualties::lost)));

  @Override
  public List<Key<?>> keys() {
    return List.of(KEY, EXIT_TIME);
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES);
  }

  /** A wait ends at the first start, so it misses what a victim goes through. */
  @Override
  public List<Objective> objectives() {
    return List.of(
        Objective.byCompletion(
            new Need(
                "jobs that preempt each other",
                settings ->
                    ScenarioKeys.CLOCK.and(ON).isMet(settings)
                        && settings.workload().priorities().differ()
                        && Durations.anyEnds(settings))));
  }

  @Override
  public void check(Settings settings, Population pods) {
    if (ON.isMet(settings) && !suitsQueue(settings.values())) {
      throw new InputException(
          "preemption: priority goes with the queues any-fit, fifo, sjf and backfill; "
              + settings.get(Disciplines.QUEUE).name()
              + " decides by itself which jobs run");
    }
  }

  /** Among pods of one priority there is nothing to preempt, so only a nominee needs a remedy. */
  @Override
  public void install(Settings settings, Run run) {
    if (ON.isMet(settings)) {
      Casualties casualties = new Casualties();
      run.result().put(FIGURES, List.of(casualties));
      run.listen(casualties);
      if (run.priorities().differ()
          || settings.workload().pods().stream()
              .anyMatch(pod -> !pod.pin().nominated().isEmpty())) {
        new Preemptor(run, settings.cluster().residents(), settings.workload().pods()).install();
      }
    }
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    run.exitAfter(settings.get(EXIT_TIME));
  }

  @Override
  public void end(Settings settings, Run run) {
    run.result().rows(FIGURES).forEach(casualties -> casualties.warn(run));
  }

  private static boolean suitsQueue(Values values) {
    return !ScenarioKeys.hasClock(values)
        || Disciplines.allowsPreemption(values.get(Disciplines.QUEUE));
  }
}
