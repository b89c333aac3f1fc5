package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/** Lines of gangs that lack room for pods which accept the same GPUs, and ask for about as much. */
final class GangFamily {
  final WantTree lines = new WantTree();
  private final EquivalenceClass kind;
  private final long leastGpu;
  private final Run run;
  private final RoomyNodes nodes;

  /** Of every node that has such GPUs free, during one search. */
  private final List<Offer> offers = new ArrayList<>();

  /** Equal for the classes of one family. */
  record Key(
      long leastGpu,
      String gpuSpec,
      String gpuResource,
      boolean sized,
      boolean claimsGpus,
      @Nullable Integer preemptsAt) {
    static Key of(EquivalenceClass kind) {
      PodShape shape = kind.shape();
      return new Key(
          Long.highestOneBit(Resource.GPU.asked().applyAsLong(shape)),
          shape.gpuSpec(),
          shape.gpuResource(),
          shape.isSized(),
          shape.claimsGpus(),
          kind.preempts ? kind.example.spec().priority() : null);
    }
  }

  private record Offer(Want most, NodeState node) {}

  GangFamily(EquivalenceClass kind, Run run) {
    this.kind = kind;
    this.run = run;
    leastGpu = Key.of(kind).leastGpu;
    nodes = new RoomyNodes(kind, run);
  }

  /**
   * The foremost line before that order that fits, if only the freed nodes can have made it fit.
   */
  @Nullable Line first(BitSet freed, Predicate<Line> fits, long before) {
    if (!lines.hasBefore(before)) {
      return null;
    }
    Want most = mostOf(freed);
    offers.clear();
    return lines.first(want -> want.isWithin(most) && mayFit(want), fits, before);
  }

  private Want mostOf(BitSet freed) {
    Want most = Want.NOTHING;
    for (int node = freed.nextSetBit(0); node >= 0; node = freed.nextSetBit(node + 1)) {
      most = most.max(Want.offeredBy(kind.roomOn(node, run)));
    }
    return most;
  }

  private boolean mayFit(Want want) {
    if (offers.isEmpty()) {
      nodes.count(Integer.MAX_VALUE, this::noteOffer);
    }
    long lacking = want.copies();
    for (int i = 0; i < offers.size() && lacking > 0; i++) {
      Offer offer = offers.get(i);
      lacking -= want.isWithin(offer.most) ? copies(want, offer) : 0;
    }
    return lacking <= 0;
  }

  private long noteOffer(NodeState node) {
    Want most = Want.offeredBy(node);
    if (most.gpu() < leastGpu
        || Resource.PODS.offered().applyAsLong(node) == 0
        || !(kind.shape().accepts(node.type()) || kind.shape().claimsGpus())) {
      return RoomyNodes.FULL;
    }
    offers.add(new Offer(most, node));
    return 0;
  }

  /** No fewer than the {@link Resource#copies} of any of its pods that asks for that or more. */
  private long copies(Want want, Offer offer) {
    long byHost =
        Math.min(times(want.cpu(), offer.most.cpu()), times(want.memory(), offer.most.memory()));
    if (want.gpu() == 0 || !offer.node.isPlain(kind.shape())) {
      return byHost;
    }
    return Math.min(
        byHost,
        want.gpu() < PodShape.WHOLE_GPU
            ? Resource.slices(offer.node, (int) want.gpu())
            : offer.most.gpu() / want.gpu());
  }

  private static long times(long each, long offered) {
    return each == 0 ? Integer.MAX_VALUE : offered / each;
  }
}
