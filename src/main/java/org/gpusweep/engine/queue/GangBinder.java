package org.gpusweep.engine.queue;

import java.util.List;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Observer;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Replay;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Binds gangs all at once or not at all. */
final class GangBinder {
  private GangBinder() {}

  /**
   * Places each pod in turn where the policy chooses, and takes all back unless the quorum is met.
   * Those that wait for other pods are tried again for as long as others land.
   *
   * @return each pod's placement, null for one that did not fit; or null if none was bound
   */
  static @Nullable Placement @Nullable [] bindAtLeast(
      int quorum, List<Pod> pods, LiveCluster cluster, Observer observer) {
    @Nullable Placement[] placements = new Placement[pods.size()];
    int spare = placements.length - quorum;
    int lost = 0;
    int placed = 0;
    boolean again = true;
    for (int round = 0; again && lost <= spare; round++) {
      int before = placed;
      for (int i = 0; i < placements.length && lost <= spare; i++) {
        Pod pod = pods.get(i);
        if (placements[i] == null && (round == 0 || waits(pod))) {
          observer.arriving(Replay.SCHEDULE, pod, cluster);
          placements[i] = cluster.place(pod);
          placed += placements[i] == null ? 0 : 1;
          lost += placements[i] == null && !waits(pod) ? 1 : 0;
        }
      }
      again = placed > before && placed + lost < placements.length;
    }
    if (placed >= quorum) {
      return placements;
    }
    release(placements, cluster);
    return null;
  }

  private static boolean waits(Pod pod) {
    return pod.spec().rules().waitsForOtherPods();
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
