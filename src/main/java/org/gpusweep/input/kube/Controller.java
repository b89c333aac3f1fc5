package org.gpusweep.input.kube;

import java.util.List;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;
import org.jspecify.annotations.Nullable;

/**
 * An object that makes pods.
 *
 * @param pod what each of its pods starts from
 * @param selector by which the scheduler spreads its pods; everything for a kind that has none
 * @param place where its number of pods stands
 */
record Controller(
    Ref ref,
    String uid,
    @Nullable Owner owner,
    PodEntry pod,
    Selector selector,
    Goal goal,
    Place place) {

  /**
   * How many pods it wants.
   *
   * @param replicas its replicas or parallelism; 0 if it is suspended, finished or being deleted
   * @param paused whether it is a Deployment that starts no rollout
   * @param completions a Job's, if it has them
   * @param succeeded what a Job's status says
   * @param members a StatefulSet's
   */
  record Goal(
      int replicas, boolean paused, @Nullable Integer completions, int succeeded, Members members) {

    static Goal of(int replicas) {
      return new Goal(replicas, false, null, 0, Members.NONE);
    }
  }

  /**
   * What sets a StatefulSet's pods apart.
   *
   * @param oneByOne whether each pod waits for the one before it
   */
  record Members(int firstOrdinal, List<Storage.Claim> claims, boolean oneByOne) {
    static final Members NONE = new Members(0, List.of(), false);
  }
}
