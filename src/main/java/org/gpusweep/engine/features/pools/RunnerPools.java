package org.gpusweep.engine.features.pools;

import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.queue.Disciplines;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.InputException;

/** The admission stage of a queued replay. */
public final class RunnerPools implements Feature {
  static final Key<Integer> MAX_PODS =
      Key.optional("pool.max_pods", Type.limit(), "The most live pods of a pool.");
  static final Key<Integer> MIN_IDLE =
      Key.of(
          "pool.min_idle",
          Type.whole(0, 100_000),
          0,
          "How many started pods a pool keeps ready for jobs.");
  static final Key<Per> PER =
      Key.of(
              "pool.per",
              Type.word(Per.class),
              Per.WORKLOAD,
              "Which pods share a pool: workload, namespace or template.")
          .needsAnyOf(MAX_PODS, MIN_IDLE);

  enum Per {
    WORKLOAD,
    NAMESPACE,
    TEMPLATE
  }

  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(MAX_PODS, MIN_IDLE, PER);
  }

  @Override
  public void check(Settings settings, Population pods) {
    if (settings.get(MIN_IDLE) > 0 && !Disciplines.BY_AGE.isMet(settings)) {
      throw new InputException(
          "pool.min_idle needs "
              + Disciplines.BY_AGE.words()
              + ", as jobs take idle pods in order of arrival");
    }
    if (settings.get(MIN_IDLE) > settings.limit(MAX_PODS)) {
      throw new InputException(
          "pool.min_idle: %s is above pool.max_pods, %s"
              .formatted(settings.get(MIN_IDLE), settings.limit(MAX_PODS)));
    }
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    if (PER.need().isMet(settings)) {
      Pools pools = new Pools(settings, run, replay);
      run.admitThrough(pools);
      run.listen(pools);
    }
  }
}
