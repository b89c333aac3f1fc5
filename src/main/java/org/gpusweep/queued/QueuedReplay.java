package org.gpusweep.queued;

import org.gpusweep.model.InputException;
import org.gpusweep.replay.Population;
import org.gpusweep.replay.Replay;
import org.gpusweep.replay.Scenario;
import org.jspecify.annotations.Nullable;

/** Replays a scenario with a clock. */
public final class QueuedReplay {
  private QueuedReplay() {}

  /** Refuses settings and pods that cannot be replayed, whatever the seed and policy. */
  public static void check(
      QueueSettings settings, Population pods, long capacityMilli, @Nullable Double load) {
    throw new InputException("replay: queued is not available");
  }

  /**
   * Runs on a cluster whose residents are seated. The scenario is not inflated.
   *
   * @param load the offered load as a share of capacity, or null to use creation times
   * @param keepStages whether to keep each pod's stage times
   */
  public static QueuedResult run(
      QueueSettings settings,
      Scenario scenario,
      Replay replay,
      @Nullable Double load,
      long seed,
      boolean keepStages) {
    throw new InputException("replay: queued is not available");
  }
}
