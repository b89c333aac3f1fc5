package org.gpusweep.engine.queue;

import java.util.HashMap;
import java.util.Map;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.scheduler.Resource;

/**
 * Rules out a gang without binding and releasing its members, by counting how many of them the
 * nodes' resources could hold at most.
 */
final class GangRoom {
  private final Run run;
  private final Map<EquivalenceClass, RoomyNodes> roomy = new HashMap<>();

  GangRoom(Run run) {
    this.run = run;
  }

  /** False only if the line's gangs cannot meet their quorum now. */
  boolean mayHold(Line line) {
    long members = 0;
    for (int i = 0; i < line.classes.size(); i++) {
      members += roomFor(line.classes.get(i), line.members[i]);
    }
    return members >= line.quorum;
  }

  /** The index of a class that lacks room for the quorum even if the others have theirs, or -1. */
  int bottleneck(Line line) {
    for (int i = 0; i < line.classes.size(); i++) {
      if (!suffices(line, i)) {
        return i;
      }
    }
    return -1;
  }

  /** Whether there is room for those of its nth class that are part of any quorum. */
  boolean suffices(Line line, int nth) {
    return roomFor(line.classes.get(nth), line.needed(nth)) == line.needed(nth);
  }

  private long roomFor(EquivalenceClass kind, int wanted) {
    return roomy
        .computeIfAbsent(kind, unused -> new RoomyNodes(kind, run))
        .count(
            wanted,
            state ->
                state.fits(kind.shape()) ? Resource.copies(kind.shape(), state) : RoomyNodes.FULL);
  }
}
