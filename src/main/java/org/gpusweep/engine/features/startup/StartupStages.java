package org.gpusweep.engine.features.startup;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** The stages of a queued replay that do work. */
public final class StartupStages implements Feature {
  private static final String VOLUMES = "attachable-volumes";

  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public List<Key<?>> keys() {
    return StartupKeys.KEYS;
  }

  @Override
  public void check(Settings settings, Population pods) {
    StartupKeys.services(settings);
  }

  /** The limit on a node's volumes becomes a resource, which the scheduler caches. */
  @Override
  public Scenario prepare(Settings settings, Scenario scenario) {
    Integer limit = settings.find(StartupKeys.ATTACH_LIMIT);
    if (limit == null) {
      return scenario;
    }
    return scenario
        .withNodeTypes(type -> type.with(type.maxPods(), plusVolumes(type.counters(), limit)))
        .withPods(pod -> withVolumes(pod, StartupWork.volumesOf(pod, settings)));
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    new StartupPath(settings, run, replay.arrivals().roster().pods()).install();
  }

  private static Pod withVolumes(Pod pod, int volumes) {
    PodShape shape = pod.shape();
    if (volumes > 0) {
      shape = shape.toBuilder().counters(plusVolumes(shape.counters(), volumes)).build();
    }
    return new Pod(pod.name(), shape, pod.spec(), pod.times(), pod.pin());
  }

  private static Map<String, Long> plusVolumes(Map<String, Long> counters, long volumes) {
    Map<String, Long> more = new HashMap<>(counters);
    more.put(VOLUMES, volumes);
    return more;
  }
}
