package org.gpusweep.engine.queue;

import java.util.List;
import java.util.function.Consumer;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Binds gangs all at once or not at all. */
public final class GangBinder {
  private GangBinder() {}

  /**
   * Places each pod in turn where the policy chooses, until it is clear whether the quorum is met.
   * Those that wait for other pods are tried again for as long as others land.
   *
   * @return each pod's placement, null for one that did not fit; or null without a quorum
   */
  static @Nullable Placement @Nullable [] placeAtLeast(
      int quorum, List<Pod> pods, Trial trial, Consumer<Pod> trying) {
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
          trying.accept(pod);
          placements[i] = trial.place(pod);
          placed += placements[i] == null ? 0 : 1;
          lost += placements[i] == null && !waits(pod) ? 1 : 0;
        }
      }
      again = placed > before && placed + lost < placements.length;
    }
    return placed >= quorum ? placements : null;
  }

  public static boolean wouldBind(int quorum, List<Pod> pods, LiveCluster cluster) {
    try (Trial trial = new Trial(cluster)) {
      return placeAtLeast(quorum, pods, trial, pod -> {}) != null;
    }
  }

  private static boolean waits(Pod pod) {
    return pod.spec().rules().waitsForOtherPods();
  }
}
