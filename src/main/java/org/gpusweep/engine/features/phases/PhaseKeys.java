package org.gpusweep.engine.features.phases;

import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Chosen;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.Workload;
import org.gpusweep.plugin.DeschedulerFactory;

/** The settings of the phases after the first pass. */
public final class PhaseKeys {
  public static final Key<Double> CLONE_RATIO =
      Key.of(
              "clone_ratio",
              Type.number(0, 1_000_000),
              1.0,
              "Above 1, probe the room that is left with clones, up to this multiple of the workload.")
          .needs(new Need("a value above 1", PhaseKeys::probes));
  public static final Key<Input<Workload>> NEW_WORKLOAD =
      Key.optional(
          "new_workload",
          Type.input(Workload.class),
          "Pods that stand for the demand to come after the first pass. They are not placed.");
  public static final Key<Chosen> DESCHEDULER =
      Key.optional(
          "deschedule.policy",
          Chosen.type(
              DeschedulerFactory.class, Stream.of(Descheduler.values()).map(Type::wordOf).toList()),
          "How to choose pods to evict and place again: cos-sim, frag-one-pod, frag-multi-pod or your own.");
  public static final Key<Double> EVICTION_RATIO =
      Key.of("deschedule.ratio", Type.number(0, 1), 0.1, "The share of pods that may be evicted.")
          .needsAnyOf(DESCHEDULER);
  public static final Key<List<Input<App>>> APPS =
      Key.of(
          "apps",
          Type.listOf(Type.input(App.class)),
          List.of(),
          "Manifests or Helm charts to deploy in turn, after every other phase.");
  public static final Key<App.Order> APPS_ORDER =
      Key.of(
              "apps_order",
              Type.word(App.Order.class),
              App.Order.GIVEN,
              "The order of an app's pods: given, or greedy for the largest first.")
          .needsAnyOf(APPS);
  public static final Key<Boolean> FINAL_WASTE =
      Key.of(
          "final_waste", Type.flag(), false, "Also measure expected final waste, which is slow.");

  static final List<Key<?>> KEYS =
      List.of(
          CLONE_RATIO, NEW_WORKLOAD, DESCHEDULER, EVICTION_RATIO, APPS, APPS_ORDER, FINAL_WASTE);

  private PhaseKeys() {}

  static boolean probes(Settings settings) {
    return settings.get(CLONE_RATIO) > 1;
  }

  static boolean probesAgain(Settings settings) {
    return settings.find(NEW_WORKLOAD) != null || settings.find(DESCHEDULER) != null;
  }
}
