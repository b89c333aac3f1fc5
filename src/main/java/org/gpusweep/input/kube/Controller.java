package org.gpusweep.input.kube;

import java.util.List;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;
import org.jspecify.annotations.Nullable;

/**
 * One of Kubernetes' own objects that make pods.
 *
 * @param pod what each of its pods starts from
 * @param selector by which the scheduler spreads its pods; everything for a kind that has none
 * @param replicas its replicas or parallelism; 0 if it is being deleted
 * @param place where that number stands
 */
record Controller(
    Ref ref,
    String uid,
    @Nullable Owner owner,
    PodEntry pod,
    Selector selector,
    int replicas,
    Details details,
    Place place) {

  /** What else its kind says of the pods that it wants. */
  interface Details {
    Details NONE = new Details() {};
  }

  /**
   * What sets a StatefulSet's pods apart.
   *
   * @param oneByOne whether each pod waits for the one before it
   */
  record Members(int firstOrdinal, List<Storage.Claim> claims, boolean oneByOne)
      implements Details {}
}
