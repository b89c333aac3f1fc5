package org.gpusweep.engine.advice.moves;

import java.util.BitSet;
import java.util.List;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** A running pod that may be moved. */
final class Mover {
  /** The cost of one move. The work lost by all moves together is less, so it only breaks ties. */
  static final long MOVE = 1L << 48;

  /** A cost that no moves reach. Two of them can be added. */
  static final long NEVER = Long.MAX_VALUE / 4;

  private static final long MAX_WORK = MOVE >> 10;

  final int id;

  /** As its controller would make it again. */
  final Pod pod;

  /** The nodes that it could use if other pods made room. Pods that are alike share the set. */
  final BitSet nodes;

  /** What limits its moves together with those of other pods. */
  final List<Limit> limits;

  final long ageS;

  /** {@link #MOVE}, and the work that it loses. */
  final long cost;

  Placement at;

  /** The evictions that a disruption budget, or a Job's retries, still allow. */
  static final class Limit {
    int room;

    Limit(int room) {
      this.room = room;
    }
  }

  Mover(int id, Placement at, BitSet nodes, List<Limit> limits, long ageS) {
    this.id = id;
    this.at = at;
    this.nodes = nodes;
    this.limits = limits;
    this.ageS = ageS;
    pod = remade(at.task().pod());
    // A core counts as a thousandth of a GPU, and a pod of unknown age by its size.
    long size = pod.shape().demandMilli() + pod.shape().cpuMilli() / 1000;
    cost = MOVE + (long) Math.min((double) MAX_WORK, (double) size * (ageS + 1));
  }

  static Pod remade(Pod pod) {
    return new Pod(pod.name(), pod.shape(), pod.spec(), pod.times(), Pin.NONE);
  }

  boolean mayMove() {
    for (Limit limit : limits) {
      if (limit.room <= 0) {
        return false;
      }
    }
    return true;
  }

  /** Tells states of the search apart. */
  String rooms() {
    return limits.isEmpty() ? "" : limits.stream().map(limit -> limit.room).toList().toString();
  }

  /** Its devices, where it matters which they are. */
  List<Integer> sharedDevices() {
    PodShape shape = at.pod().shape();
    return shape.isShare() || shape.isSized() || shape.claims() != null
        ? at.deviceList()
        : List.of();
  }
}
