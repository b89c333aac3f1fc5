package org.gpusweep.engine.features.kueue;

import java.util.List;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Ticket;
import org.jspecify.annotations.Nullable;

/** What one pod asks of its queue. Pods that Kueue cannot tell apart share one instance. */
final class Ask {
  final ClusterQueue queue;

  /** One for each resource group of which it needs something. */
  final List<Part> parts;

  /** Why the queue never has what it needs, or empty. */
  final String lack;

  /** Null unless Kueue chooses its node. */
  final Ticket.@Nullable Locality locality;

  /** The first such pod. */
  final Pod example;

  /**
   * What it takes from one flavor.
   *
   * @param gpu the index of a resource that counts GPUs, or -1
   * @param options the flavors that it may use, in their order
   * @param barred why it may not use the others
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and read in the innermost loop.
  record Part(long[] amounts, int gpu, List<Option> options, List<String> barred) {}

  /** A flavor, with its slot for each of a part's amounts. */
  @SuppressWarnings("ArrayRecordComponent")
  record Option(KueueObjects.Flavor flavor, int[] slots) {
    /** Each has an array of its own, which is far quicker to compare than a flavor. */
    @Override
    @SuppressWarnings("ArrayEquals")
    public boolean equals(@Nullable Object other) {
      return other instanceof Option that && slots == that.slots;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(slots);
    }
  }

  Ask(
      ClusterQueue queue,
      List<Part> parts,
      String lack,
      Ticket.@Nullable Locality locality,
      Pod example) {
    this.queue = queue;
    this.parts = parts;
    this.lack = lack;
    this.locality = locality;
    this.example = example;
  }

  int set() {
    return Work.ticketOf(example).set();
  }
}
