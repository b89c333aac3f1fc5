package org.gpusweep.engine.queue;

import java.util.BitSet;
import java.util.function.ToLongFunction;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.model.NodeState;

/** Counts the room for pods like one, and passes over a node that has none until it changes. */
final class RoomyNodes {
  /** The count of a node that no such pod fits. */
  static final long FULL = -1;

  private final EquivalenceClass kind;
  private final Run run;
  private final BitSet nodes = new BitSet();
  private long seen;

  RoomyNodes(EquivalenceClass kind, Run run) {
    this.kind = kind;
    this.run = run;
    nodes.set(0, run.cluster().nodes().size());
    seen = run.cluster().scheduler().changes();
  }

  /** The sum of the nodes' copies, up to the number that is wanted. */
  long count(int wanted, ToLongFunction<NodeState> copiesOn) {
    Scheduler scheduler = run.cluster().scheduler();
    scheduler.changedSince(seen, nodes::set);
    seen = scheduler.changes();
    long room = 0;
    for (int node = nodes.nextSetBit(0);
        node >= 0 && room < wanted;
        node = nodes.nextSetBit(node + 1)) {
      long copies = copiesOn.applyAsLong(kind.roomOn(node, run));
      if (copies == FULL) {
        nodes.clear(node);
      } else {
        room += Math.min(wanted - room, copies);
      }
    }
    return room;
  }
}
