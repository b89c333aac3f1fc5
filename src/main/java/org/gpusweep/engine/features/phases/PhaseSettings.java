package org.gpusweep.engine.features.phases;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/**
 * Which phases follow the first pass.
 *
 * @param cloneRatio the workload with its clones, as a multiple of the workload; 1 probes nothing
 * @param newWorkload the source of typical pods and clones once the first probe is over
 * @param finalWaste whether each phase also measures expected final waste, which is slow
 */
public record PhaseSettings(
    double cloneRatio,
    @Nullable Workload newWorkload,
    @Nullable Deschedule deschedule,
    List<App> apps,
    App.Order appOrder,
    boolean finalWaste)
    implements Serializable {

  public static final PhaseSettings NONE =
      new PhaseSettings(1, null, null, List.of(), App.Order.GIVEN, false);

  public PhaseSettings {
    apps = List.copyOf(apps);
  }

  /**
   * One round of evictions.
   *
   * @param ratio the share of the pods on nodes that it may evict
   */
  public record Deschedule(Descheduler policy, double ratio) implements Serializable {}

  /** The further workloads that the phases use. Their objects and warnings join the run's. */
  public List<Workload> workloads() {
    List<Workload> workloads = new ArrayList<>();
    if (newWorkload != null) {
      workloads.add(Apps.withDaemonSetsDormant(newWorkload));
    }
    for (App app : apps) {
      workloads.add(Apps.withDaemonSetsDormant(app.workload()));
    }
    return workloads;
  }
}
