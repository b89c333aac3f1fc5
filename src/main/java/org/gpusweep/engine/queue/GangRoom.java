package org.gpusweep.engine.queue;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.model.NodeState;

/**
 * Rules out a gang without binding and releasing its members, by counting how many of them the
 * nodes' resources could hold at most. It looks only at nodes that may have room.
 */
final class GangRoom {
  private final Run run;
  private final Map<EquivalenceClass, BitSet> maybeRoom = new HashMap<>();

  GangRoom(Run run) {
    this.run = run;
  }

  void freed(int node) {
    for (BitSet nodes : maybeRoom.values()) {
      nodes.set(node);
    }
  }

  /** False only if the line's gangs cannot meet their quorum now. */
  boolean mayHold(Line line) {
    long members = 0;
    for (int i = 0; i < line.classes.size(); i++) {
      members += roomFor(line.classes.get(i), line.members[i]);
    }
    return members >= line.quorum;
  }

  private long roomFor(EquivalenceClass kind, int wanted) {
    BitSet nodes = maybeRoom.computeIfAbsent(kind, unused -> allNodes());
    long room = 0;
    for (int node = nodes.nextSetBit(0);
        node >= 0 && room < wanted;
        node = nodes.nextSetBit(node + 1)) {
      NodeState state = kind.roomOn(node, run);
      if (state.fits(kind.shape())) {
        room += Math.min(wanted, Resource.copies(kind.shape(), state));
      } else {
        nodes.clear(node);
      }
    }
    return Math.min(room, wanted);
  }

  private BitSet allNodes() {
    BitSet all = new BitSet();
    all.set(0, run.cluster().nodes().size());
    return all;
  }
}
