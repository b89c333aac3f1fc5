package org.gpusweep.queued;

import java.util.List;
import org.gpusweep.model.Pod;
import org.gpusweep.replay.LiveCluster;
import org.gpusweep.replay.Observer;
import org.gpusweep.replay.Placement;
import org.gpusweep.replay.Replay;
import org.jspecify.annotations.Nullable;

/** Binds gangs all at once or not at all. */
final class Binder {
  private Binder() {}

  /**
   * Places each pod in turn where the policy chooses, and takes all back unless the quorum is met.
   *
   * @return each pod's placement, null for one that did not fit; or null if none was bound
   */
  static @Nullable Placement @Nullable [] bindAtLeast(
      int quorum, List<Pod> pods, LiveCluster cluster, Observer observer) {
    @Nullable Placement[] placements = new Placement[pods.size()];
    int missing = 0;
    for (int i = 0; i < placements.length && missing <= placements.length - quorum; i++) {
      observer.arriving(Replay.SCHEDULE, pods.get(i), cluster);
      placements[i] = cluster.place(pods.get(i));
      missing += placements[i] == null ? 1 : 0;
    }
    if (missing <= placements.length - quorum) {
      return placements;
    }
    release(placements, cluster);
    return null;
  }

  static void release(@Nullable Placement[] placements, LiveCluster cluster) {
    for (int i = placements.length - 1; i >= 0; i--) {
      Placement placement = placements[i];
      if (placement != null) {
        cluster.release(placement);
      }
    }
  }
}
