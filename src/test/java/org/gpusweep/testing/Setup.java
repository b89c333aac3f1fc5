package org.gpusweep.testing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.gpusweep.engine.features.phases.App;
import org.gpusweep.engine.features.phases.Descheduler;
import org.gpusweep.engine.features.phases.PhaseKeys;
import org.gpusweep.engine.scenario.Order;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.spec.Chosen;
import org.gpusweep.engine.spec.Entry;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Workload;
import org.gpusweep.plugin.Extension;
import org.gpusweep.study.job.Keys;

/** Settings for a test, from inputs in memory. It starts from the defaults of a job file. */
public final class Setup {
  private final Cluster cluster;
  private final Workload workload;
  private final Map<String, Object> values = new HashMap<>();
  private Policy policy = Policy.of("fgd");

  private record Word(String text) implements Entry {
    @Override
    public boolean isNone() {
      return false;
    }

    @Override
    public List<Entry> items() {
      return List.of(this);
    }

    @Override
    public <T> List<Input<T>> inputs(Class<T> kind) {
      throw new UnsupportedOperationException("use Setup.input");
    }

    @Override
    public List<Chosen> plugins(Class<? extends Extension> kind, List<String> builtIn) {
      return List.of(Chosen.of(text));
    }

    @Override
    public <T> List<T> read(Type<T> type) {
      return type.read(this);
    }
  }

  private Setup(Cluster cluster, Workload workload) {
    this.cluster = cluster;
    this.workload = workload;
  }

  public static Setup of(Cluster cluster, Workload workload) {
    return new Setup(cluster, workload);
  }

  public static <T> Input<T> input(String name, T contents) {
    Input<T> input = new Input<>("", name);
    input.put("", contents);
    return input;
  }

  /** Settings as a user writes them, such as {@code queue=fifo; pool.max_pods=4}. */
  public Setup set(String settings) {
    for (String setting : settings.split(";")) {
      if (!setting.isBlank()) {
        String[] parts = setting.strip().split("=", 2);
        Key<?> key = Objects.requireNonNull(Keys.find(parts[0]), parts[0]);
        values.compute(
            key.name(),
            (name, old) ->
                parts[1].equals(Key.NONE) ? null : key.type().read(new Word(parts[1])).get(0));
      }
    }
    return this;
  }

  /** Null stands for the default. */
  public <T> Setup set(Key<T> key, T value) {
    values.compute(key.name(), (name, old) -> value);
    return this;
  }

  public Setup policy(Policy value) {
    policy = value;
    return this;
  }

  public Setup inflation(Double value) {
    return set(ScenarioKeys.INFLATION, value);
  }

  public Setup seed(long value) {
    return set(ScenarioKeys.SEED, value);
  }

  public Setup order(Order value) {
    return set(ScenarioKeys.ORDER, value);
  }

  public Setup replay(ReplayMode value) {
    return set(ScenarioKeys.REPLAY, value);
  }

  public Setup repack(boolean value) {
    return set(ScenarioKeys.REPACK, value);
  }

  public Setup whatIf(WhatIf change) {
    return set(WhatIf.TEMPLATE, input("new", change.template()))
        .set(WhatIf.COUNT, change.addedCount())
        .set(WhatIf.REMOVE, change.removed());
  }

  /** A further app, after those so far. */
  public Setup app(String name, Workload pods) {
    List<Input<App>> apps = new ArrayList<>(build().get(PhaseKeys.APPS));
    apps.add(input(name, new App(pods)));
    return set(PhaseKeys.APPS, apps);
  }

  public Setup newWorkload(Workload pods) {
    return set(PhaseKeys.NEW_WORKLOAD, input("next", pods));
  }

  public Setup deschedule(Descheduler rule, double ratio) {
    return set(PhaseKeys.DESCHEDULER, rule == null ? null : Chosen.of(Type.wordOf(rule)))
        .set(PhaseKeys.EVICTION_RATIO, ratio);
  }

  public Settings build() {
    return new Settings(cluster, workload, policy, "", new Values(Map.copyOf(values)));
  }
}
