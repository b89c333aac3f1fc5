package org.gpusweep.engine.features.kueue;

import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.scenario.Durations;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.QueueSpec;

/** Has jobs wait for Kueue's admission before they reach the scheduler. */
public final class KueueQuotas implements Feature {
  @Override
  public List<Key<?>> keys() {
    return List.of(QuotaKeys.ADMISSION, QuotaKeys.QUOTA, QuotaKeys.FAIR);
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(Decision.TABLE);
  }

  /** A wait ends at the first start, so it misses what an evicted job goes through. */
  @Override
  public List<Objective> objectives() {
    Need evicts =
        new Need(
            "queues that evict",
            settings ->
                settings.kueue().queues().values().stream().anyMatch(QueueSpec::mayEvict)
                    && Durations.anyEnds(settings));
    return List.of(Objective.byCompletion(ScenarioKeys.CLOCK.and(QuotaKeys.APPLIES).and(evicts)));
  }

  @Override
  public void check(Settings settings, Population pods) {
    ClusterObjects objects = QuotaKeys.objects(settings);
    if (QuotaKeys.APPLIES.isMet(settings)) {
      QuotaTree.check(objects.kueue());
    }
  }

  @Override
  public void install(Settings settings, Run run) {
    if (QuotaKeys.APPLIES.isMet(settings)) {
      AdmissionQueue queue = new AdmissionQueue(settings, run);
      run.listen(queue);
      run.queueBehind(queue::inFrontOf);
      run.afterFirstPass(queue::close);
    } else if (QuotaKeys.HAS_QUEUES.isMet(settings)
        && settings.get(QuotaKeys.ADMISSION) == QuotaKeys.Admission.KUEUE) {
      run.warn(
          "inflation: Kueue's quotas are not applied, as a run without a clock asks how much the nodes can hold");
    }
  }
}
