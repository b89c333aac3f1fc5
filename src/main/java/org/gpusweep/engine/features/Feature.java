package org.gpusweep.engine.features;

import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.Workload;

/**
 * One thing that a run can do or measure. It holds no state: what it needs during a run, it
 * installs in that run, and it installs nothing when it is off. The hooks are called in the order
 * below.
 */
public interface Feature {
  /** Settings that the scenario or the queue reads for itself. */
  static Feature ofKeys(Need need, List<Key<?>> keys) {
    return new Feature() {
      @Override
      public Need need() {
        return need;
      }

      @Override
      public List<Key<?>> keys() {
        return keys;
      }
    };
  }

  /** What must hold for any of its hooks, settings and tables to count. */
  default Need need() {
    return Need.NOTHING;
  }

  default List<Key<?>> keys() {
    return List.of();
  }

  default List<Table<?>> tables() {
    return List.of();
  }

  /** Of those whose needs are met, the last of the last feature ranks the runs. */
  default List<Objective> objectives() {
    return List.of();
  }

  /** Throws an {@link org.gpusweep.model.InputException} for settings that no seed can run. */
  default void check(Settings settings, Population pods) {}

  /** Further pods that the run may see. Their objects and warnings join the run's. */
  default List<Workload> workloads(Settings settings) {
    return List.of();
  }

  default Scenario prepare(Settings settings, Scenario scenario) {
    return scenario;
  }

  /** Called while the cluster is still empty. */
  default void install(Settings settings, Run run) {}

  /** Called in a replay with a clock, once the pods that stay are on their nodes. */
  default void start(Settings settings, Run run, Replay replay) {}

  /** Called after the first pass, to report on it or to play further phases. */
  default void follow(Settings settings, Scenario scenario, Run run) {}

  /** Called when nothing more will happen. */
  default void end(Settings settings, Run run) {}
}
