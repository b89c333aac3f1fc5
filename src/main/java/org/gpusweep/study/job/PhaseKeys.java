package org.gpusweep.study.job;

import java.util.List;
import org.gpusweep.engine.features.phases.App;
import org.gpusweep.engine.features.phases.Descheduler;
import org.gpusweep.engine.features.phases.PhaseSettings;
import org.gpusweep.model.Workload;

/** The settings of the phases after the first pass. */
final class PhaseKeys {
  private static final Key<Double> CLONE_RATIO =
      Key.of(
              "clone_ratio",
              Type.number(0, 1_000_000),
              1.0,
              "Above 1, probe the room that is left with clones, up to this multiple of the workload.")
          .needs("a value above 1", PhaseKeys::probes);
  private static final Key<Input<Workload>> NEW_WORKLOAD =
      Key.optional(
          "new_workload",
          Type.workload(),
          "Pods that stand for the demand to come after the first pass. They are not placed.");
  private static final Key<Descheduler> DESCHEDULER =
      Key.optional(
          "deschedule.policy",
          Type.word(Descheduler.class),
          "How to choose pods to evict and place again: cos-sim, frag-one-pod or frag-multi-pod.");
  private static final Key<Double> EVICTION_RATIO =
      Key.of("deschedule.ratio", Type.number(0, 1), 0.1, "The share of pods that may be evicted.")
          .needs("deschedule.policy", values -> values.find(DESCHEDULER) != null);
  private static final Key<List<AppType.Entry>> APPS =
      Key.of(
          "apps",
          Type.listOf(new AppType()),
          List.of(),
          "Manifests or Helm charts to deploy in turn, after every other phase.");
  private static final Key<App.Order> APPS_ORDER =
      Key.of(
              "apps_order",
              Type.word(App.Order.class),
              App.Order.GIVEN,
              "The order of an app's pods: given, or greedy for the largest first.")
          .needs("apps", values -> !values.get(APPS).isEmpty());
  private static final Key<Boolean> FINAL_WASTE =
      Key.of(
          "final_waste", Type.flag(), false, "Also measure expected final waste, which is slow.");

  static final List<Key<?>> KEYS =
      List.of(
          CLONE_RATIO, NEW_WORKLOAD, DESCHEDULER, EVICTION_RATIO, APPS, APPS_ORDER, FINAL_WASTE);

  private PhaseKeys() {}

  private static boolean probes(Values values) {
    return values.get(CLONE_RATIO) > 1;
  }

  static PhaseSettings bind(Values values) {
    Input<Workload> next = values.find(NEW_WORKLOAD);
    Descheduler descheduler = values.find(DESCHEDULER);
    return new PhaseSettings(
        values.get(CLONE_RATIO),
        next == null ? null : values.contents(next),
        descheduler == null
            ? null
            : new PhaseSettings.Deschedule(descheduler, values.get(EVICTION_RATIO)),
        values.get(APPS).stream()
            .map(app -> new App(app.name(), values.contents(app.input())))
            .toList(),
        values.get(APPS_ORDER),
        values.get(FINAL_WASTE));
  }
}
